const element = <Kind = HTMLElement>(id: string): Kind => document.getElementById(id) as Kind;

/** The parts of `index.html`. They are only ever given text, never markup. */
export const page = {
  canvas: document.querySelector('canvas')!,
  gallery: element('gallery'),
  scenes: element<HTMLSelectElement>('scenes'),
  description: element('description'),
  pause: element('pause'),
  step: element('step'),
  reset: element('reset'),
  panel: element('panel'),
  readout: element('readout'),
  legend: element('legend'),
  notice: element('notice'),
  warnings: element('warnings'),
  edit: element('edit'),
  share: element('share'),
  open: element<HTMLInputElement>('open'),
  editor: element('editor'),
  text: element<HTMLTextAreaElement>('text'),
  lines: element('lines'),
  faults: element('faults'),
};

export function create<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, text = ''): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), { textContent: text });
}

/** With each cause that it does not quote. */
export function messageOf(error: unknown): string {
  const { message = String(error), cause } = error as Error;
  const reason = cause ? messageOf(cause) : '';
  return message.includes(reason) || reason.split('\n').every((line) => message.includes(line))
    ? message
    : `${message}\n(${reason})`;
}

export function showError(error: unknown): void {
  page.notice.textContent = messageOf(error);
}

/** A click takes it away. */
export function showWarning(message: string): void {
  const warning = page.warnings.appendChild(create('button', message));
  warning.onclick = () => warning.remove();
}
