// Calls the page script, and finds the nodes and frames that it is asked about.

import type { Protocol } from "devtools-protocol";
import { DocumentGone } from "../errors.ts";
import type { World } from "../frames.ts";
import { decodeOutcome, encodeQuestion } from "../questions.ts";
import type { Argument, Asker, NodeId, ScriptOptions, Scripts } from "../scripts.ts";
import type { CallConnection } from "./call_connection.ts";
import { evaluate } from "./evaluation.ts";
import { PATHS } from "./focus_listeners.ts";
import type { ChromiumWorld } from "./worlds.ts";

/** The path of the focus that each frame last told. */
const paths = new WeakMap<World, { ticket: number; path: NodeId[] }>();

export class ChromiumScripts implements Scripts {
  constructor(private readonly call: CallConnection) {}

  async #resultOf(world: ChromiumWorld, answer: Promise<Protocol.Runtime.EvaluateResponse>) {
    const { result, exceptionDetails } = await this.call.tab.worlds.answerFrom(world, answer);
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result;
  }

  /** Quicker than calling a function, for which the browser compiles each argument apart. */
  #evaluateCall(world: ChromiumWorld, name: string, json: string, options?: Partial<Protocol.Runtime.EvaluateRequest>) {
    const expression = `${world.entry}.${name}(${JSON.stringify(json)})`;
    const request = { expression, contextId: world.id, awaitPromise: true, ...options };
    return this.#resultOf(world, this.call.send("Runtime.evaluate", request, world.renderer));
  }

  #askAboutNodes(world: ChromiumWorld, json: string, nodes: Argument[]) {
    const request = {
      functionDeclaration: `(...args) => ${world.entry}.ask(...args)`,
      arguments: [{ value: json }, ...nodes],
      executionContextId: world.id,
      awaitPromise: true,
    };
    return this.#resultOf(world, this.call.send("Runtime.callFunctionOn", request, world.renderer));
  }

  async ask(world: ChromiumWorld, asker: Asker, question: string, args: Argument[]) {
    const { json, nodes } = encodeQuestion(asker, question, args);
    const result = nodes.length ? this.#askAboutNodes(world, json, nodes) : this.#evaluateCall(world, "ask", json);
    return decodeOutcome((await result).value);
  }

  async askAtFocus(world: ChromiumWorld, asker: Asker, question: string, args: Argument[]) {
    const [ticket, known] = [Math.random(), paths.get(world)];
    const { json } = encodeQuestion(asker, question, args, { ticket, pathTicket: known?.ticket });
    const { deepSerializedValue } = await this.#evaluateCall(world, "askAtFocus", json, {
      objectGroup: PATHS,
      serializationOptions: { serialization: "deep", maxDepth: 1 },
    });
    const [outcome, shared, ...nodes]: Protocol.Runtime.DeepSerializedValue[] = deepSerializedValue?.value ?? [];
    const outer = (shared?.value && known?.path.slice(-shared.value)) || [];
    const path = [...nodes.map(({ value }) => value.backendNodeId), ...outer];
    paths.set(world, { ticket, path });
    return { outcome: decodeOutcome(outcome?.value), path };
  }

  async withNodes<T>(
    world: ChromiumWorld,
    backendNodeIds: number[],
    use: (nodes: { objectId: string }[]) => Promise<T>,
  ): Promise<T> {
    const objectGroup = `bsk ${Math.random()}`;
    const resolve = (backendNodeId: number) =>
      this.call.send("DOM.resolveNode", { backendNodeId, executionContextId: world.id, objectGroup }, world.renderer);
    try {
      const settled = await Promise.allSettled(backendNodeIds.map(resolve));
      const nodes = settled.flatMap((each) =>
        each.status === "fulfilled" && each.value.object.objectId ? { objectId: each.value.object.objectId } : [],
      );
      if (!nodes.length) throw new DocumentGone();
      return await use(nodes);
    } finally {
      this.call.tab.connection.post("Runtime.releaseObjectGroup", { objectGroup }, world.renderer);
    }
  }

  async frameOwner(parent: World, frameId: string) {
    return (await this.call.send("DOM.getFrameOwner", { frameId }, parent.renderer)).backendNodeId;
  }

  async frameAt(parent: ChromiumWorld, index: number) {
    const { renderer, entry, id: contextId } = parent;
    const answer = this.call.send(
      "Runtime.evaluate",
      { expression: `${entry}.frameAt(${index})`, contextId },
      renderer,
    );
    const { objectId } = (await this.call.tab.worlds.answerFrom(parent, answer)).result;
    if (!objectId) throw new DocumentGone();
    const { frameId } = (await this.call.send("DOM.describeNode", { objectId }, renderer)).node;
    this.call.tab.connection.post("Runtime.releaseObject", { objectId }, renderer);
    if (!frameId) throw new DocumentGone();
    this.call.tab.frames.adopt(frameId, parent.frameId);
    return frameId;
  }

  evaluate(expression: string, options: ScriptOptions) {
    return evaluate(this.call, expression, options);
  }

  ping() {
    return this.call.send("Runtime.evaluate", { expression: "0" });
  }
}
