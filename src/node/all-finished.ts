/** Like `Promise.all`, but one failure does not leave the other tasks running unwatched. */
export async function allFinished<Result>(tasks: (Promise<Result> | undefined)[]): Promise<(Result | undefined)[]> {
  await Promise.allSettled(tasks);
  return Promise.all(tasks);
}
