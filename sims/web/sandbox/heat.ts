// A dispatch of the game's own. The ground keeps lava hot, rock cools, and both take their colour from their heat.
import type { Dispatch, Scene } from 'silt-mpm';

export function heatDispatch(scene: Scene): Dispatch {
  const names = Object.keys(scene.materials!);
  return {
    after: 'frame',
    code: `
      fn visit(particle: ptr<function, Particle>, moment: Moment) {
        let lava = (*particle).material == ${names.indexOf('lava')};
        let rock = (*particle).material == ${names.indexOf('rock')};
        if !lava && !rock { return; }
        let heat = mix(select(20.0, 1100.0, lava), (*particle).attributes.heat, exp(-moment.dt));
        (*particle).attributes.heat = heat;
        (*particle).attributes.color = mix(vec3f(0.3, 0.28, 0.3), vec3f(1, 0.33, 0.05), smoothstep(400, 1100, heat));
      }`,
  };
}
