// The page script's world in one document. It is that of the extension's own scripts, which the recorder shares.
import { NEWS_BINDING, type WorldNews } from "../../../shared/binding.ts";
import { EXTENSION_ID, GONE } from "../messages.ts";
import { addShims } from "./shims.ts";

const { ExtensionProcessScript } = ChromeUtils.importESModule("resource://gre/modules/ExtensionProcessScript.sys.mjs");

const ENTRY = `globalThis[Symbol.for("bsk")]`;

let compiled: Promise<Gecko> | undefined;

export class PageScript {
  readonly #entry: Gecko;
  readonly #ask: Gecko;
  readonly #export: (work: Gecko) => unknown;
  readonly #ids = new WeakMap<Node, number>();
  readonly #nodes: WeakRef<Node>[] = [];

  static async enter(window: Gecko, hear: (news: WorldNews) => void): Promise<PageScript> {
    const { document } = window;
    compiled ??= ChromeUtils.compileScript("resource://bsk/page.js");
    const script = await compiled;
    if (window.document !== document) throw new Error(GONE);
    const { sandbox } = ExtensionProcessScript.getExtensionChild(EXTENSION_ID).getContext(window);
    Cu.exportFunction((news: string) => hear(JSON.parse(news)), sandbox, { defineAs: NEWS_BINDING });
    addShims(window, sandbox);
    script.executeInGlobal(sandbox);
    return new PageScript(sandbox);
  }

  private constructor(sandbox: Gecko) {
    const inSandbox = (source: string) => Cu.waiveXrays(Cu.evalInSandbox(source, sandbox));
    this.#entry = inSandbox(ENTRY);
    this.#ask = inSandbox(`(asked, done, fail, ...nodes) => void ${ENTRY}.ask(asked, ...nodes)
      .then((outcome) => done(outcome)).catch((thrown) => fail(thrown + "\\n" + thrown?.stack))`);
    this.#export = (work) => Cu.exportFunction(work, sandbox);
  }

  /** The question and its outcome are JSON. */
  ask(asked: string, nodeIds: number[]): Promise<string> {
    const nodes = nodeIds.map((id) => this.#nodes[id - 1]?.deref());
    return new Promise((done, fail) =>
      this.#ask(
        asked,
        this.#export(done),
        this.#export((text: string) => fail(new Error(text))),
        ...nodes,
      ),
    );
  }

  /** The element with which the page script answers a question. */
  async elementOf(session: string, question: string): Promise<Gecko> {
    return Cu.unwaiveXrays(Cu.waiveXrays(await this.#entry.run(session, question, "")).value);
  }

  frameAt(index: number): Gecko {
    return Cu.unwaiveXrays(this.#entry.frameAt(index));
  }

  idOf(node: Node): number {
    const id = this.#ids.get(node) ?? this.#nodes.push(new WeakRef(node));
    this.#ids.set(node, id);
    return id;
  }
}
