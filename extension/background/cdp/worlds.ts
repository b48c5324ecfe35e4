// Puts page.js into an isolated world of each document, once, when a command first needs it.
import { attempt } from "../waiting.ts";
import type { Channel, Connection } from "./connection.ts";
import type { Frames } from "./frames.ts";

const SCRIPT = "page.js";
const FALLBACK_NAME = "bsk fallback";
const INJECTION_LIMIT_MS = 3000;
const ANNOUNCEMENT_LIMIT_MS = 250;
export const ENTRY = 'globalThis[Symbol.for("bsk")]';

export interface World {
  readonly frameId: string;
  readonly channel: Channel;
  readonly id: number;
  readonly uniqueId: string;
  /** The nodes that the script has been told have a listener. */
  readonly listening: Set<number>;
  hasScript: boolean;
}

/** The document went away, or has not yet come, while a command was speaking to it. */
export class DocumentGone extends Error {}

let source: Promise<string> | undefined;

export class Worlds {
  readonly #byFrame = new Map<string, World>();
  readonly #pageWorlds = new Map<string, string>();
  #injection: Promise<unknown> | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly frames: Frames,
  ) {
    connection.on("Runtime.executionContextCreated", ({ context }, channel) => {
      const { frameId, isDefault } = (context.auxData ?? {}) as { frameId?: string; isDefault?: boolean };
      if (frameId && isDefault) this.#pageWorlds.set(frameId, context.uniqueId);
      if (!frameId || isDefault || (context.origin !== location.origin && context.name !== FALLBACK_NAME)) return;
      // The world that came first holds the document's refs.
      if (this.#byFrame.get(frameId)?.hasScript && this.#byFrame.get(frameId)?.channel === channel) return;
      const { id, uniqueId } = context;
      this.#byFrame.set(frameId, { frameId, channel, id, uniqueId, listening: new Set(), hasScript: false });
    });
    connection.on("Runtime.executionContextDestroyed", ({ executionContextUniqueId }) =>
      this.forget(({ uniqueId }) => uniqueId === executionContextUniqueId),
    );
    connection.on(
      "Page.frameDetached",
      ({ frameId, reason }) => reason === "remove" && this.#pageWorlds.delete(frameId),
    );
    connection.on("Runtime.executionContextsCleared", (_, cleared) =>
      this.forget(({ channel }) => channel === cleared),
    );
    connection.on("Target.detachedFromTarget", ({ sessionId }) => this.forget(({ channel }) => channel === sessionId));
  }

  forget(isGone: (world: World) => boolean): void {
    for (const [frameId, world] of this.#byFrame) if (isGone(world)) this.#byFrame.delete(frameId);
  }

  /** The unique id of the world in which the frame's own scripts run. */
  pageWorldOf(frameId: string): string | undefined {
    return this.#pageWorlds.get(frameId);
  }

  has(frameId: string): boolean {
    return this.#byFrame.has(frameId);
  }

  async of(frameId: string): Promise<World> {
    const known = this.#byFrame.get(frameId);
    if (known?.hasScript) return known;
    if (!known) await this.#create(frameId);
    const world = this.#byFrame.get(frameId);
    if (!world) throw new DocumentGone();
    const evaluate = (expression: string) =>
      this.connection.send("Runtime.evaluate", { expression, uniqueContextId: world.uniqueId }, world.channel);
    if ((await evaluate(ENTRY)).result.type === "undefined") {
      source ??= fetch(SCRIPT).then((response) => response.text());
      await evaluate(await source);
    }
    world.hasScript = true;
    return world;
  }

  /** Only a world that chrome.scripting makes can see into closed shadow roots, but blank, data: and error pages refuse it. */
  async #create(frameId: string): Promise<void> {
    const { connection } = this;
    const isMain = frameId === this.frames.mainId;
    const inject = (allFrames: boolean) =>
      attempt(
        chrome.scripting.executeScript({
          target: { tabId: connection.tabId, allFrames },
          files: [SCRIPT],
          injectImmediately: true,
        }),
        INJECTION_LIMIT_MS,
      );
    if (!isMain)
      this.#injection ??= inject(true).finally(() => {
        this.#injection = undefined;
      });
    // A frame that is stuck holds up the answer, so the world's own announcement is awaited beside it.
    const injected = await Promise.race([
      isMain ? inject(false) : this.#injection,
      connection.until(() => this.has(frameId), INJECTION_LIMIT_MS),
    ]);
    if (await connection.until(() => this.has(frameId), injected ? ANNOUNCEMENT_LIMIT_MS : 0)) return;
    await connection.send(
      "Page.createIsolatedWorld",
      { frameId, worldName: FALLBACK_NAME },
      this.frames.channelOf(frameId),
    );
    await connection.until(() => this.has(frameId), ANNOUNCEMENT_LIMIT_MS);
  }
}
