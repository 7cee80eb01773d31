// The scene's text beside the picture, with each fault at its line.
import { faultsIn, type Fault } from './faults.ts';
import { create, page } from './page.ts';

/** How long typing must pause before the scene is tried. */
const PAUSE_MILLISECONDS = 700;

const { text: area, lines, faults: list } = page;
let faults: Fault[] = [];

function numberLines(): void {
  const count = area.value.split('\n').length;
  const numbers = (from: number, to: number): string =>
    Array.from({ length: to - from }, (_, at) => `${from + at}\n`).join('');
  const marked = [...new Set(faults.flatMap(({ line = Infinity }) => (line <= count ? line : [])))].sort(
    (a, b) => a - b,
  );
  const parts = marked.flatMap((line, at) => [numbers((marked[at - 1] ?? 0) + 1, line), create('mark', `${line}\n`)]);
  lines.replaceChildren(...parts, numbers((marked.at(-1) ?? 0) + 1, count + 1));
  lines.scrollTop = area.scrollTop;
}

function select(line: number): void {
  const all = area.value.split('\n');
  const start = all.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0);
  area.focus();
  area.setSelectionRange(start, start + (all[line - 1]?.length ?? 0));
  area.scrollTop = (area.scrollHeight * line) / all.length - area.clientHeight / 2;
}

export function setText(text: string): void {
  if (area.value !== text) area.value = text;
  numberLines();
}

/** With no message, there are none. */
export function showFaults(message?: string): void {
  faults = message ? faultsIn(area.value, message) : [];
  const item = ({ message, line }: Fault): HTMLElement =>
    line
      ? Object.assign(create('button', `Line ${line}: ${message}`), { onclick: () => select(line) })
      : create('p', message);
  list.replaceChildren(...faults.map(item));
  numberLines();
}

export function openEditor(open = true): void {
  page.editor.hidden = !open;
  page.edit.ariaPressed = String(open);
}

export function listenToEditor(edited: (text: string) => void): void {
  let waiting: ReturnType<typeof setTimeout>;
  area.addEventListener('input', () => {
    numberLines();
    clearTimeout(waiting);
    waiting = setTimeout(() => edited(area.value), PAUSE_MILLISECONDS);
  });
  addEventListener('hashchange', () => clearTimeout(waiting));
  area.addEventListener('scroll', () => (lines.scrollTop = area.scrollTop));
}

// At once, so that the button works while the GPU is still being opened.
page.edit.addEventListener('click', () => openEditor(Boolean(page.editor.hidden)));
