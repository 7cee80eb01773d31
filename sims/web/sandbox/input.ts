// Keys, mouse and touch. Each button on the screen names the keys that do the same.
import { Plane, Raycaster, Vector2, Vector3, type Camera } from 'three';
import { BANK } from './level.ts';
import type { Controls } from './state.ts';

const GROUND = new Plane(new Vector3(0, 1, 0), -BANK);

export function listen(canvas: HTMLCanvasElement, camera: Camera): () => Controls {
  // A tap can begin and end between two frames, and must still count.
  const [held, tapped] = [new Set<string>(), new Set<string>()];
  const press = (name: string) => [held, tapped].forEach((set) => set.add(name));
  function holdWhileTouched(element: HTMLElement, name: string): void {
    element.addEventListener('pointerdown', ({ pointerId }) => {
      element.setPointerCapture(pointerId);
      press(name);
    });
    element.addEventListener('pointerup', () => held.delete(name));
    element.addEventListener('pointercancel', () => held.delete(name));
  }

  for (const button of document.querySelectorAll<HTMLElement>('[data-keys]')) {
    const [name, keys] = [button.ariaLabel!, button.dataset.keys!.split(' ')];
    holdWhileTouched(button, name);
    addEventListener('keyup', ({ code }) => keys.includes(code) && held.delete(name));
    addEventListener('keydown', (event) => {
      if (!keys.includes(event.code)) return;
      // Space would also click whichever button has the focus.
      event.preventDefault();
      press(name);
    });
  }
  addEventListener('blur', () => held.clear());

  const pointer = new Vector2();
  const point = ({ x, y }: PointerEvent) => pointer.set((2 * x) / innerWidth - 1, 1 - (2 * y) / innerHeight);
  canvas.addEventListener('pointerdown', point);
  canvas.addEventListener('pointermove', point);
  holdWhileTouched(canvas, 'Spray');

  const [caster, target] = [new Raycaster(), new Vector3()];
  return () => {
    const down = new Set([...held, ...tapped]);
    tapped.clear();
    const axis = (plus: string, minus: string) => Number(down.has(plus)) - Number(down.has(minus));
    const walk = new Vector3(axis('Forward', 'Back'), 0, axis('Right', 'Left'));
    caster.setFromCamera(pointer, camera);
    caster.ray.intersectPlane(GROUND, target);
    return { walk, target, spray: down.has('Spray'), shoot: down.has('Shoot') };
  };
}
