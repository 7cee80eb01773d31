"""Prints as JSON what meshio finds in each mesh file, and OpenUSD in each stage at each of its time codes."""
import json
import sys

import meshio
import numpy as np
from pxr import Usd, UsdGeom, UsdShade


def flat(values):
    return None if values is None else np.array(values).ravel().tolist()


def read_mesh(path):
    mesh = meshio.read(path)
    cells = {block.type: flat(block.data) for block in mesh.cells}
    return {"points": flat(mesh.points), **cells, **{name: flat(data) for name, data in mesh.point_data.items()}}


def read_prim(prim, time):
    attributes = [each for each in prim.GetAuthoredAttributes() if not each.GetName().startswith("xformOp")]
    material, _ = UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial()
    return {
        **{each.GetName(): flat(each.Get(time)) for each in attributes},
        "schema": prim.GetTypeName(),
        "material": material.GetPrim().GetName() if material else None,
        "matrix": flat(UsdGeom.Xformable(prim).ComputeLocalToWorldTransform(time)),
        "varies": UsdGeom.PointBased(prim).GetPointsAttr().ValueMightBeTimeVarying(),
        "moves": UsdGeom.Xformable(prim).TransformMightBeTimeVarying(),
    }


def read_stage(path):
    stage = Usd.Stage.Open(path)
    prims = [prim for prim in stage.Traverse() if prim.IsA(UsdGeom.Gprim)]
    times = range(int(stage.GetStartTimeCode()), int(stage.GetEndTimeCode()) + 1)
    return {
        "up": UsdGeom.GetStageUpAxis(stage),
        "metres": UsdGeom.GetStageMetersPerUnit(stage),
        "fps": stage.GetTimeCodesPerSecond(),
        "frames": [{str(prim.GetPath()): read_prim(prim, time) for prim in prims} for time in times],
    }


def read_archive(path):
    return {name: values.tolist() for name, values in np.load(path).items()}


READERS = {"usda": read_stage, "npz": read_archive}
print(json.dumps([READERS.get(path.split(".")[-1], read_mesh)(path) for path in sys.argv[1:]]))
