"""Renders a 3D run that was made with `silt run --surface --format obj`, with Cycles.

    blender -b -P render.py -- out/duck-pond --frames 20-30

Without -b, it opens the first of those frames in Blender, and renders nothing.
"""
import argparse
import csv
import json
import re
import sys
from pathlib import Path

import bpy
from mathutils import Matrix, Quaternion, Vector

parser = argparse.ArgumentParser(prog="render.py")
parser.add_argument("run", type=Path, help="the run's folder")
parser.add_argument("--frames", help="one frame, or FIRST-LAST (default: all)")
parser.add_argument("--size", type=int, default=960, help="the width in pixels")
parser.add_argument("--samples", type=int, default=64)
parser.add_argument("--texture", action="append", default=[], metavar="MATERIAL=IMAGE", help="for skins with UVs")
options = parser.parse_args(sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else [])
run = options.run.resolve()

frames = sorted(int(path.stem[8:]) for path in run.glob("surface_[0-9]*.obj"))
if not frames:
    parser.error(f"{run} has no surface_00000.obj. Run silt with --surface --format obj.")
given = json.loads((run / "run.json").read_text(encoding="utf-8"))["scene"]
if given["dim"] != 3:
    parser.error("this is a 2D run, which has no faces to render.")
first_frame = frames[0]
if options.frames:
    ends = [int(end) for end in options.frames.split("-")]
    frames = [frame for frame in frames if ends[0] <= frame <= ends[-1]]
if not frames:
    parser.error(f"the run has none of the frames {options.frames}.")

bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
# Blender has z up.
Z_UP = given.get("up") == "z"
UPRIGHT = Matrix() if Z_UP else Matrix(((1, 0, 0, 0), (0, 0, -1, 0), (0, 1, 0, 0), (0, 0, 0, 1)))


def load(path):
    before = set(bpy.data.objects)
    bpy.ops.wm.obj_import(filepath=str(path), **({"forward_axis": "Y", "up_axis": "Z"} if Z_UP else {}))
    return [item for item in bpy.data.objects if item not in before]


def in_files(name):
    return re.sub(r"\W|^(?=\d)", "_", name[:64], flags=re.ASCII)


def shader_of(material):
    return next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")


def improve(material):
    """OBJ's materials know only colours. This makes a liquid glass that absorbs, and adds the textures."""
    shader, nodes, links = shader_of(material), material.node_tree.nodes, material.node_tree.links
    inputs = shader.inputs
    if inputs["Alpha"].default_value < 1:
        absorption = nodes.new("ShaderNodeVolumeAbsorption")
        absorption.inputs["Color"].default_value = [0.3 + 0.7 * level**0.4 for level in inputs["Base Color"].default_value]
        absorption.inputs["Density"].default_value = 8 / size
        output = next(node for node in nodes if node.type == "OUTPUT_MATERIAL")
        links.new(absorption.outputs[0], output.inputs["Volume"])
        inputs["Base Color"].default_value = (1, 1, 1, 1)
        inputs["Alpha"].default_value = 1
        (inputs.get("Transmission Weight") or inputs["Transmission"]).default_value = 1
        # Sunlight passes through, or all that lies under water would be dark and noisy.
        mix, clear, path = [nodes.new(f"ShaderNode{kind}") for kind in ("MixShader", "BsdfTransparent", "LightPath")]
        for source, target in zip((path.outputs["Is Shadow Ray"], shader.outputs[0], clear.outputs[0]), mix.inputs):
            links.new(source, target)
        links.new(mix.outputs[0], output.inputs["Surface"])
    for name, image in (pair.split("=", 1) for pair in options.texture):
        if in_files(name) == material.name:
            texture = nodes.new("ShaderNodeTexImage")
            texture.image = bpy.data.images.load(str(Path(image).resolve()))
            links.new(texture.outputs["Color"], inputs["Base Color"])


def load_frame(frame):
    skins = [item for path in run.glob(f"skin_*_{frame:05}.obj") for item in load(path)]
    # A material whose bodies are all meshes is shown by its skins alone.
    sources = given.get("emitters", []) + [body for body in given.get("bodies", []) if body["shape"]["type"] != "mesh"]
    bare = {in_files(source["material"]) for source in sources}
    skinned = {item.active_material.name.split(".")[0] for item in skins} - bare
    items = skins + load(run / f"surface_{frame:05}.obj")
    for item in items:
        if not item.active_material:
            continue
        # Each import makes its own copy, such as water.001.
        name = item.active_material.name.split(".")[0]
        item.active_material = bpy.data.materials[name]
        item.hide_render = item.hide_viewport = item not in skins and name in skinned
    return items


def corners_of(items):
    bpy.context.view_layer.update()
    return [item.matrix_world @ Vector(corner) for item in items if item.data.polygons for corner in item.bound_box]


def remove(items):
    for item in items:
        bpy.data.meshes.remove(item.data)


def pose_of(row):
    turn = Quaternion([float(row[f"q{axis}"]) for axis in "wxyz"])
    return Matrix.Translation([float(row[axis]) for axis in "xyz"]) @ turn.to_matrix().to_4x4()


# The colliders come in the scene's order, both in their OBJ and in each frame of the log.
inputs, colliders, poses = given.get("colliders", []), [], {}
if inputs:
    by_name = {item.name: item for item in load(run / "colliders_00000.obj")}
    colliders = [by_name[name] for name in re.findall(r"^o (\w+)", (run / "colliders_00000.obj").read_text(), re.M)]
    with open(run / "colliders.csv", newline="", encoding="utf-8") as log:
        for row in csv.DictReader(log):
            poses.setdefault(int(row["frame"]), []).append(pose_of(row))
    stone = bpy.data.materials.new("colliders.stone")
    stone.use_nodes = True
    shader_of(stone).inputs["Base Color"].default_value = (0.35, 0.36, 0.38, 1)
    for item, collider in zip(colliders, inputs):
        item.active_material = stone
        item.hide_render = item.hide_viewport = collider["container"]

# The camera shows the material where it starts, and every collider that has an end.
start = load_frame(first_frame)
corners = corners_of(start + [item for item, each in zip(colliders, inputs) if each["shape"]["type"] != "plane"])
remove(start)
if not corners:
    parser.error("the first frame is empty, so there is nothing to aim the camera at.")
low, high = (Vector([end(corner[axis] for corner in corners) for axis in range(3)]) for end in (min, max))
size = (high - low).length


def add(data, toward, distance):
    item = bpy.data.objects.new(data.name, data)
    item.location = (low + high) / 2 + distance * Vector(toward).normalized() - Vector((0, 0, 0.25 * (high - low).z))
    item.rotation_euler = Vector(toward).to_track_quat("Z", "Y").to_euler()
    scene.collection.objects.link(item)
    return item


scene.camera = add(bpy.data.cameras.new("Camera"), (0.4, -1, 0.5), 1.45 * size)
scene.camera.data.clip_start, scene.camera.data.clip_end = 0.01 * size, 100 * size
sun = add(bpy.data.lights.new("Sun", "SUN"), (-0.6, -0.4, 1), size).data
sun.energy, sun.angle = 3, 0.15
scene.world = bpy.data.worlds.new("Sky")
scene.world.use_nodes = True
scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.55, 0.62, 0.75, 1)
if not any(collider["shape"]["type"] == "plane" for collider in inputs):
    # Just inside a liquid, since a film of air under it would be a mirror.
    bpy.ops.mesh.primitive_plane_add(size=100 * size, location=(low.x, low.y, low.z + 0.001 * size))
    bpy.context.object.active_material = stone if inputs else None

scene.render.engine = "CYCLES"
scene.cycles.samples = options.samples
scene.cycles.caustics_reflective = False
scene.cycles.max_bounces = scene.cycles.transmission_bounces = scene.cycles.transparent_max_bounces = 24
scene.cycles.sample_clamp_indirect = 1.5
# Some builds, such as Debian's, have no denoiser.
scene.cycles.use_denoising = sys.modules["_cycles"].with_openimagedenoise
scene.view_settings.view_transform = "Standard"
scene.render.resolution_x, scene.render.resolution_y = options.size, options.size * 9 // 16
scene.render.fps = max(round(given["fps"]), 1)

improved = set()
for frame in frames:
    items = load_frame(frame)
    for material in {item.active_material for item in items if item.active_material} - improved:
        improve(material)
        improved.add(material)
    for item, now, then in zip(colliders, poses.get(frame, []), poses.get(0, [])):
        item.matrix_world = UPRIGHT @ now @ then.inverted()
    if not bpy.app.background:
        break
    scene.render.filepath = str(run / f"render_{frame:05}.png")
    bpy.ops.render.render(write_still=True)
    remove(items)
