// Few scenes have events, so a page fetches their code only for one that does.
type Timelines = typeof import('./timeline.ts');

export let timelines: Timelines | undefined;

export async function loadTimeline(): Promise<Timelines> {
  return (timelines ??= await import('./timeline.ts'));
}
