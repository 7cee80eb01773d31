import type { Orbit } from './orbit.ts';
import type { Place } from './stir.ts';

/** Per pixel of scrolling. */
const ZOOM_RATE = 0.001;

/** The middle of the first two pointers, and their distance. */
function pinchOf(held: Map<number, PointerEvent>): Record<'x' | 'y' | 'spread', number> {
  const [a, b = a] = held.values();
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, spread: Math.hypot(a.x - b.x, a.y - b.y) };
}

/** Turns drags, pinches and scrolling on the canvas into camera moves and stirring. */
export class Pointer {
  private stroke: { from: Place; to: Place; held: boolean } | undefined;
  private readonly held = new Map<number, PointerEvent>();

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
      canvas.setPointerCapture(event.pointerId);
      this.held.set(event.pointerId, event);
      // A second finger moves the camera.
      const stirs = this.held.size === 1 && event.button === 0 && !event.shiftKey && dragStirs();
      this.stroke = stirs ? { from: placeOf(event), to: placeOf(event), held: true } : undefined;
    });
    on('pointermove', (event) => {
      if (!this.held.has(event.pointerId)) return;
      const before = pinchOf(this.held);
      const now = pinchOf(this.held.set(event.pointerId, event));
      if (this.stroke?.held) return void (this.stroke.to = placeOf(event));
      const { clientWidth: width, clientHeight: height } = canvas;
      orbit.drag((now.x - before.x) / height, (now.y - before.y) / height, width / height);
      if (before.spread > 0 && now.spread > 0) orbit.zoomOut(before.spread / now.spread);
    });
    on('lostpointercapture', ({ pointerId }) => {
      this.held.delete(pointerId);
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
