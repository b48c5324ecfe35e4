/** Listeners that one part of the extension runs for others. One that fails keeps neither the rest nor the caller. */
export class Hook<Args extends unknown[] = []> {
  readonly #listeners = new Set<(...args: Args) => unknown>();

  /** Gives a function that removes the listener. */
  add(listener: (...args: Args) => unknown): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  async run(...args: Args): Promise<void> {
    if (!this.#listeners.size) return;
    await Promise.all(
      [...this.#listeners].map(async (listener) => listener(...args)).map((run) => run.catch(console.warn)),
    );
  }
}
