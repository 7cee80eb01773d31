const TYPED_IN = 'textarea, select';
const CLICKABLE = 'button, [type=checkbox], [type=file]';

/** Calls the action of a key, wherever the focus is, unless the key means something there. */
export function listenToKeys(actions: Record<string, () => void>, signal: AbortSignal): void {
  const pressed = (event: KeyboardEvent): void => {
    const key = event.key.toLowerCase();
    const target = event.target as Element;
    const typed = target.matches(key === ' ' ? `${TYPED_IN}, ${CLICKABLE}` : TYPED_IN);
    if (typed || event.ctrlKey || event.metaKey || event.altKey || !actions[key]) return;
    event.preventDefault();
    actions[key]();
  };
  // A control that was used with the pointer gives the focus back. One that was reached by Tab keeps Space.
  const clicked = ({ detail }: MouseEvent): void => {
    const active = document.activeElement as HTMLElement;
    if (detail > 0 && active.matches(CLICKABLE)) active.blur();
  };
  const changed = ({ target }: Event): void => {
    if ((target as Element).matches('select')) (document.activeElement as HTMLElement).blur();
  };
  // The panel stops its own events from rising.
  addEventListener('keydown', pressed, { signal, capture: true });
  addEventListener('click', clicked, { signal, capture: true });
  addEventListener('change', changed, { signal, capture: true });
}
