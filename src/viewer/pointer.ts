import type { Orbit } from './orbit.ts';
import type { Place } from './stir.ts';

/** Per pixel of scrolling. */
const ZOOM_RATE = 0.001;

/** Turns drags and scrolling on the canvas into camera moves and stirring. */
export class Pointer {
  private stroke: { from: Place; to: Place; held: boolean } | undefined;
  private orbiting: { x: number; y: number } | undefined;

  constructor(canvas: HTMLCanvasElement, orbit: Orbit, dragStirs: () => boolean, signal: AbortSignal) {
    const on = <Name extends keyof HTMLElementEventMap>(
      name: Name,
      act: (event: HTMLElementEventMap[Name]) => void,
    ): void => canvas.addEventListener(name, act, { signal, passive: false });
    const placeOf = ({ offsetX, offsetY }: PointerEvent): Place => [
      (2 * offsetX) / canvas.clientWidth - 1,
      1 - (2 * offsetY) / canvas.clientHeight,
    ];
    on('pointerdown', (event) => {
      if (!event.isPrimary) return;
      canvas.setPointerCapture(event.pointerId);
      const stirs = event.button === 0 && !event.shiftKey && dragStirs();
      if (stirs) this.stroke = { from: placeOf(event), to: placeOf(event), held: true };
      else this.orbiting = event;
    });
    on('pointermove', (event) => {
      if (!event.isPrimary) return;
      if (this.stroke?.held) this.stroke.to = placeOf(event);
      if (!this.orbiting) return;
      const { clientWidth: width, clientHeight: height } = canvas;
      orbit.drag((event.x - this.orbiting.x) / height, (event.y - this.orbiting.y) / height, width / height);
      this.orbiting = event;
    });
    on('lostpointercapture', () => {
      this.orbiting = undefined;
      if (this.stroke) this.stroke.held = false;
    });
    on('wheel', (event) => {
      event.preventDefault();
      orbit.zoomOut(Math.exp(ZOOM_RATE * event.deltaY));
    });
    on('contextmenu', (event) => event.preventDefault());
  }

  /** How the pointer has stirred since the last call, even if it has been let go since. */
  takeStroke(): { from: Place; to: Place } | undefined {
    const { stroke } = this;
    this.stroke = stroke?.held ? { ...stroke, from: stroke.to } : undefined;
    return stroke;
  }
}
