// Calls the page script, runs an agent's script, and asks what the page listens for.
import type { World } from "../frames.ts";
import { decodeOutcome, encodeQuestion } from "../questions.ts";
import type { Argument, Asker, FileChooser, Listeners, NodeId, ScriptOptions, Scripts } from "../scripts.ts";
import type { Events, Requests } from "./connection.ts";
import type { FirefoxFrames, FirefoxWorld, FirefoxWorlds } from "./frames.ts";
import { MAIN } from "./messages.ts";

/** Firefox reports a script as slow once a second, and only then can it be ended. */
const ENDING_MS = 3000;

export class FirefoxScripts implements Scripts {
  constructor(
    private readonly call: Requests,
    private readonly tab: { requests: Requests; worlds: FirefoxWorlds; frames: FirefoxFrames },
  ) {}

  async ask(world: FirefoxWorld, asker: Asker, question: string, args: Argument[]) {
    const { json, nodes } = encodeQuestion(asker, question, args);
    const nodeIds = nodes.map(({ objectId }) => Number(objectId));
    const answer = this.call.askFrame(world.frameId, "ask", world.documentId, json, nodeIds);
    return decodeOutcome(await this.tab.worlds.answerFrom(world, answer));
  }

  /** `Listeners.alongFocus` finds the path by itself. */
  async askAtFocus(world: FirefoxWorld, asker: Asker, question: string, args: Argument[]) {
    return { outcome: await this.ask(world, asker, question, args), path: [] };
  }

  withNodes<T>(_world: World, nodeIds: NodeId[], use: (nodes: Argument[]) => Promise<T>) {
    return use(nodeIds.map((id) => ({ objectId: String(id) })));
  }

  frameOwner(parent: FirefoxWorld, frameId: string) {
    return this.tab.worlds.answerFrom(
      parent,
      this.call.askFrame(parent.frameId, "frameOwner", parent.documentId, frameId),
    );
  }

  async frameAt(parent: FirefoxWorld, index: number) {
    const answer = this.call.askFrame(parent.frameId, "frameAt", parent.documentId, index);
    const frameId = await this.tab.worlds.answerFrom(parent, answer);
    this.tab.frames.adopt({ frameId, parentId: parent.frameId });
    return frameId;
  }

  evaluate(expression: string, options: ScriptOptions) {
    const { requests } = this.tab;
    let isLate = false;
    const timer = setTimeout(() => {
      isLate = true;
      requests.post("endScriptsFor", ENDING_MS);
    }, options.limitMs);
    return this.call.askFrame(MAIN, "evaluate", expression, options).finally(() => {
      clearTimeout(timer);
      if (isLate) requests.post("endScriptsFor", 0);
    });
  }

  ping() {
    return this.call.askFrame(MAIN, "ping");
  }
}

export class FirefoxListeners implements Listeners {
  constructor(private readonly call: Requests) {}

  inDocument({ frameId, documentId }: FirefoxWorld) {
    return this.call.askFrame(frameId, "listeners", documentId);
  }

  /** `inDocument` gives none of them. */
  async nodesOfChildFrames() {
    return new Set<NodeId>();
  }

  async alongFocus({ frameId }: World, path: Promise<NodeId[]>) {
    await path;
    return this.call.askFrame(frameId, "listenersAlongFocus").catch(() => []);
  }

  onWindow({ frameId }: World) {
    return this.call.askFrame(frameId, "listenersOnWindow").catch(() => []);
  }

  async ofElement({ frameId, documentId }: FirefoxWorld, sessionId: string, question: string) {
    return new Set(await this.call.askFrame(frameId, "listenersOfElement", documentId, sessionId, question));
  }
}

export class FirefoxFileChooser implements FileChooser {
  opened: FileChooser["opened"];
  readonly #stopListening: () => void;

  constructor(
    private readonly requests: Requests,
    events: Events,
  ) {
    this.#stopListening = events.on("chooserOpened", ({ frameId, node }) => {
      this.opened = { frameId, node };
    });
  }

  intercept() {
    return this.requests.ask("share", { takesChooser: true });
  }

  close(): void {
    this.#stopListening();
    this.requests.post("share", { takesChooser: false });
  }
}
