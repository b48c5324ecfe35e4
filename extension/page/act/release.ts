// Lets a question that was sent together with the input wait for that input's end, which spares a round trip.
let seen = 0;
let onSeen = () => {};

export function forgetReleases(): void {
  seen = 0;
  onSeen = () => {};
}

/** A guard has seen the agent let go of a button or a key. */
export function noteRelease(): void {
  seen++;
  onSeen();
}

/** The service worker's word that the input is over, for when no guard saw its end. */
export function inputEnded(): void {
  seen = Infinity;
  onSeen();
}

/** Resolves once the page's own handlers have dealt with that many releases. */
export async function released(count: number): Promise<void> {
  if (seen >= count) return;
  await new Promise<void>((done) => {
    onSeen = () => seen >= count && done();
  });
  // After input, the browser holds tasks of a lower priority back until the next frame.
  await scheduler.postTask(() => {}, { priority: "user-blocking" });
}

/** Resolves once the tasks that those handlers queued have run too, or the service worker will wait no longer. */
export function queuedTasksRun(): Promise<void> {
  return new Promise((done) => {
    if (seen === Infinity) done();
    onSeen = done;
    setTimeout(done);
  });
}
