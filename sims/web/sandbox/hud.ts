// The text, the bars, and the buttons that save and load.
import type { Game } from './game.ts';
import { readSave, writeSave } from './storage.ts';

const element = <Kind extends HTMLElement>(id: string) => document.getElementById(id) as Kind;

function advice({ state, latest }: Game): string {
  if (state.outcome === 'won') return `The jelly is home, in ${state.seconds.toFixed(0)} s!`;
  if (state.outcome === 'melted') return 'The jelly has melted. Load, or restart.';
  if (state.outcome === 'burnt') return 'The robot has burnt. Load, or restart.';
  if (latest().burning) return 'Get out of the lava!';
  if (state.tank === 0) return 'Shoot the jelly to the flag. Swim to fill your hose.';
  return 'Hold on the lava to spray it into rock.';
}

export async function createHud(game: Game, status: HTMLElement): Promise<() => void> {
  let notice = { text: '', until: 0 };
  function onClick(id: string, act: () => Promise<string>): void {
    element(id).onclick = async () => {
      notice = { text: await act().catch((error: Error) => error.message), until: performance.now() + 3000 };
      status.textContent = notice.text;
    };
  }
  const start = await game.save();
  onClick('restart', async () => ['A new game.', ...(await game.load(start))].join(' '));
  onClick('save', async () => {
    await writeSave(await game.save());
    return 'Saved.';
  });
  onClick('load', async () => {
    const saved = await readSave();
    return saved ? ['Loaded.', ...(await game.load(saved))].join(' ') : 'Nothing is saved yet.';
  });
  for (const form of document.forms) form.hidden = false;

  return () => {
    const bars = { tank: game.state.tank, health: game.state.health, jelly: game.latest().jellyLeft };
    for (const [id, value] of Object.entries(bars)) element<HTMLProgressElement>(id).value = value;
    const text = performance.now() < notice.until ? notice.text : advice(game);
    if (status.textContent !== text) status.textContent = text;
  };
}
