const element = (id: string): HTMLElement => document.getElementById(id)!;

/** The parts of `index.html`. They are only ever given text, never markup. */
export const page = {
  canvas: document.querySelector('canvas')!,
  gallery: element('gallery'),
  panel: element('panel'),
  readout: element('readout'),
  notice: element('notice'),
  description: element('description'),
};

export function showError(error: unknown): void {
  page.notice.textContent = (error as Error).message;
}
