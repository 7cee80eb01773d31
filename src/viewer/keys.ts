/** Calls the action of a key, wherever the focus is, unless the key means something there. */
export function listenToKeys(actions: Record<string, () => void>, signal: AbortSignal): void {
  const pressed = (event: KeyboardEvent): void => {
    const [key, target] = [event.key.toLowerCase(), event.target as Element];
    const typed = target.matches(
      key === ' ' ? 'textarea, select, button, [type=checkbox], [type=file]' : 'textarea, select',
    );
    if (typed || event.ctrlKey || event.metaKey || event.altKey || !actions[key]) return;
    event.preventDefault();
    actions[key]();
  };
  // A control that was used with the pointer gives the focus back. One that was reached by Tab keeps Space.
  const release = ({ target, type, detail }: Event & { detail?: number }): void => {
    const [isClick, active] = [type === 'click' && detail! > 0, document.activeElement as HTMLElement];
    if (
      isClick
        ? active.matches('button, [type=checkbox], [type=file]')
        : (target as Element).matches('select') && type === 'change'
    )
      active.blur();
  };
  // The panel stops its own events from rising.
  addEventListener('keydown', pressed, { signal, capture: true });
  for (const type of ['click', 'change']) addEventListener(type, release, { signal, capture: true });
}
