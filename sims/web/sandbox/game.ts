// The rules, and the order of a frame. Nothing here knows of the page, so it also runs in Node.
import { Simulation } from 'silt-mpm';
import { collidersOf, RapierCoupling } from 'silt-mpm/rapier';
import type { Vector3 } from 'three';
import { createCrates, placeCrates } from './crates.ts';
import { heatDispatch } from './heat.ts';
import { FLAG, level, ROBOT } from './level.ts';
import { intake, pump, shoot, spray, walk } from './robot.ts';
import { sense } from './senses.ts';
import { newState, type Controls, type State } from './state.ts';
import { stream } from './streaming.ts';

export interface Save {
  checkpoint: Uint8Array;
  state: State;
}

export async function createGame(device: GPUDevice, cellSize: number) {
  const crates = await createCrates();
  const scene = level(cellSize, collidersOf(crates.world));
  const sim = await Simulation.create(device, scene);
  await sim.addDispatch(heatDispatch(scene));
  sim.setProbes([intake(2 * ROBOT.radius)]);
  const couple = () => RapierCoupling.create(sim, { rapier: crates.rapier, world: crates.world, delay: 3 });
  let coupling = await couple();

  const state = newState();
  let senses = await sense(sim, state.robot);
  const wholeJelly = senses.jelly.count;
  await stream(sim, state, senses.jelly.position[0]);
  // The first use of a call compiles its kernel, which is better done now than in play.
  await sim.raycast([{ origin: [0, 1, 0], direction: [0, 1, 0] }]);
  sim.push('jelly', { impulse: [0, 0, 0] });

  let shot: { time: number; end?: Vector3 } = { time: -1 };
  let [stepping, asking, loading] = [false, false, false];
  // Streaming, saving and loading take turns, so that a save has each stretch exactly once.
  let jobs: Promise<unknown> = Promise.resolve();
  function inTurn<Result>(job: () => Promise<Result>): Promise<Result> {
    const result = jobs.then(job);
    jobs = result.catch(() => {});
    return result;
  }

  function play(controls: Controls, dt: number): void {
    state.seconds += dt;
    walk(sim, state, controls, senses, dt);
    pump(sim, state, senses, dt);
    if (controls.shoot && state.seconds > shot.time + 0.6) {
      const fired = (shot = { time: state.seconds });
      void shoot(sim, state, senses).then((end) => Object.assign(fired, { end }));
    }
    if (senses.burning) state.health = Math.max(0, state.health - dt / 2);
    if (state.health === 0) state.outcome = 'burnt';
    else if (senses.jelly.count < 0.75 * wholeJelly) state.outcome = 'melted';
    else if (senses.jelly.position[0] > FLAG) state.outcome = 'won';
  }

  async function ask(): Promise<void> {
    senses = await sense(sim, state.robot);
    await stream(sim, state, senses.jelly.position[0]);
  }

  /** Waits for nothing. If the GPU is over three frames behind, the world sits this one out. */
  function update(controls: Controls, dt: number): void {
    if (stepping || loading) return;
    if (!state.outcome) play(controls, dt);
    spray(sim, state, state.outcome ? { ...controls, spray: false } : controls, Math.max(0.07, cellSize), dt);

    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    coupling.record(pass, dt);
    pass.end();
    device.queue.submit([encoder.finish()]);

    stepping = true;
    void coupling.finish().then(() => (stepping = false));
    if (asking) return;
    asking = true;
    void inTurn(ask).then(() => (asking = false));
  }

  async function save(): Promise<Save> {
    return { state: structuredClone(state), checkpoint: await sim.checkpoint() };
  }

  /** Gives a sentence for each thing that the level has no place for any more. */
  async function load(saved: Save): Promise<string[]> {
    loading = true;
    try {
      await coupling.flush();
      const { lost } = await sim.restore(saved.checkpoint, { acceptChanges: true });
      coupling.destroy();
      placeCrates(crates, await sim.colliders());
      coupling = await couple();
      Object.assign(state, structuredClone(saved.state), { robot: state.robot.copy(saved.state.robot) });
      shot = { time: -1 };
      await ask();
      return lost;
    } finally {
      loading = false;
    }
  }

  return {
    ...{ sim, state, crates, update },
    save: () => inTurn(save),
    load: (saved: Save) => inTurn(() => load(saved)),
    latest: () => ({ ...senses, shot, jellyLeft: senses.jelly.count / wholeJelly }),
  };
}

export type Game = Awaited<ReturnType<typeof createGame>>;
