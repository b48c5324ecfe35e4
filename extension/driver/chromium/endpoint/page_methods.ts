// The methods of a page, a frame or a worker that cannot go to the browser as they are.

import type { Protocol } from "devtools-protocol";
import { messageOf } from "../../../base/errors.ts";
import type { Fields } from "../../../shared/json.ts";
import type { InputKind } from "../../endpoint.ts";
import { contextIdOf, NO_CONTEXT, namedContext, requireOpen, requireOtherName } from "./contexts.ts";
import { ProtocolError, refusal } from "./errors.ts";
import { keptFromOwnPages } from "./init_scripts.ts";
import { heldResponsesRefused } from "./interception.ts";
import { navigate, requireOpenable } from "./navigation.ts";
import type { Methods, PageRequest } from "./request.ts";
import { acknowledgeFrame, startScreencast } from "./screencast.ts";
import { newId } from "./target.ts";

/** bsk needs these on in every frame. */
const KEPT_ON = new Set(["Page", "Network", "Console", "Log", "Inspector", "Runtime"]);
const SETTING =
  /^Emulation\.|^Network\.(set|emulate|override)|^Page\.set(BypassCSP|FontFamilies|Intercept)|^Input\.set/;
const CONTEXT_LIMIT_MS = 30_000;

/** Sends it now, and again whenever the debugger has had to attach anew. */
async function keep(key: string, params: object, { session, forward }: PageRequest): Promise<object> {
  const result = await forward(params);
  session.settings.delete(key);
  session.settings.set(key, () => forward(params));
  return result;
}

function enable(domain: string, params: object, request: PageRequest): unknown {
  const { session, tab } = request;
  const { target } = session;
  const isKept = KEPT_ON.has(domain) && target.info.type !== "worker";
  session.enabled.add(domain);
  session.undoings.set(domain, async () => {
    session.enabled.delete(domain);
    // A client takes the answer to mean that its earlier methods of this domain have had theirs.
    if (!isKept && !target.sessions.values().some(({ enabled }) => enabled.has(domain)))
      await tab.relay(session, `${domain}.disable`, {}).catch(() => {});
  });
  // bsk opens and shuts this one by turns.
  return isKept && domain === "Log" ? undefined : keep(domain, params, request);
}

/** With no world named, a script would run in whichever document is there when it arrives, even a refused one. */
async function ownWorld({ tab, session, browser }: PageRequest): Promise<string> {
  const { target } = session;
  const isOwn = ({ auxData }: Protocol.Runtime.ExecutionContextDescription) =>
    !auxData?.frameId || (auxData.isDefault && auxData.frameId === target.info.targetId);
  const isLeaving = () => target === tab.page && tab.driven.loading.pending?.loaderId;
  const isThere = () => !session.isAttached || (!isLeaving() && tab.contextsOf(target).some(isOwn));
  await tab.driven.until(isThere, CONTEXT_LIMIT_MS);
  const refused = browser.host.refusalOfPage(tab.driven);
  if (refused) throw refused;
  return requireOpen(tab.contextsOf(target), isOwn).uniqueId;
}

/** A world's number may be another's after a navigation, so it is sent by its unique id. */
async function runScript(given: object, request: PageRequest): Promise<object> {
  const { contextId, executionContextId, ...params } = given as Fields;
  const named = namedContext(request.tab.contextsOf(request.session.target), given as Fields);
  const needsNone = request.method === "Runtime.callFunctionOn";
  const uniqueContextId = named?.uniqueId ?? (needsNone ? undefined : await ownWorld(request));
  return request.forward({ ...params, uniqueContextId }).catch((thrown) => {
    throw messageOf(thrown) === "uniqueContextId not found" ? new ProtocolError(NO_CONTEXT) : thrown;
  });
}

/** The person's controls make way first, which takes a moment. The inputs must still leave in order. */
function sendInput(kind: InputKind, params: object, { tab, browser, forward }: PageRequest): Promise<object> {
  const earlier = tab.inputSent;
  const { promise, resolve } = Promise.withResolvers<void>();
  tab.inputSent = promise;
  const send = async () => {
    await earlier;
    resolve();
    return forward(params);
  };
  return browser.host.asInput(tab.driven.id, kind, send).finally(resolve);
}

function answerHeld(params: { requestId: string }, { tab, session, method }: PageRequest) {
  return tab.interception.answer(session, method, params);
}

function readExchange(params: { requestId: string }, { tab, forward }: PageRequest) {
  tab.exchanges.requireShown(params.requestId);
  return forward(params);
}

const capture = (params: object, { browser, tab, forward }: PageRequest) =>
  browser.host.asPicture(tab.driven.id, () => forward(params));

export const PAGE_METHODS: Methods<PageRequest> = {
  async "Runtime.enable"(_, { session, tab, forward }) {
    // It is on already. Its answer puts what is replayed behind the answers to earlier methods.
    await forward({});
    if (session.enabled.has("Runtime")) return;
    session.enabled.add("Runtime");
    tab.replayRuntime(session);
  },
  "Runtime.disable": (_, { session }) => void session.enabled.delete("Runtime"),
  "Runtime.evaluate": runScript,
  "Runtime.callFunctionOn": runScript,
  "Runtime.addBinding"(params, request) {
    requireOtherName(params.name);
    requireOtherName(params.executionContextName);
    request.session.bindings.add(params.name);
    return keep(`binding ${params.name}`, params, request);
  },
  "Runtime.removeBinding"({ name }, { session, forward }) {
    requireOtherName(name);
    session.bindings.delete(name);
    void session.undo(`binding ${name}`);
    return session.target.sessions.values().some(({ bindings }) => bindings.has(name)) ? {} : forward({ name });
  },

  async "DOMDebugger.getEventListeners"(params, { forward }) {
    const { listeners } = (await forward(params)) as Protocol.DOMDebugger.GetEventListenersResponse;
    // `pierce` adds those of other worlds, and the browser gives their functions as if they were the page's.
    return { listeners: params.pierce ? listeners.map(({ handler, originalHandler, ...rest }) => rest) : listeners };
  },

  "Page.createIsolatedWorld"({ frameId, worldName }, request) {
    requireOtherName(worldName);
    // Without the universal access for which clients ask, and which would open other origins' frames to it.
    return keep(
      `world ${frameId === request.session.target.info.targetId} ${worldName}`,
      { frameId, worldName },
      request,
    );
  },
  async "Page.addScriptToEvaluateOnNewDocument"(given, { session, tab, browser, forward }) {
    requireOtherName(given.worldName);
    const runImmediately = given.runImmediately && !browser.host.isTakenOver();
    const params = { ...given, source: keptFromOwnPages(given.source), runImmediately };
    const identifier = newId();
    const add = async (script: object) => {
      const added = (await forward(script)) as { identifier: string };
      const remove = () =>
        tab.driven.connection.post("Page.removeScriptToEvaluateOnNewDocument", added, session.target.renderer);
      session.undoings.set(identifier, remove);
    };
    if (given.source && !given.worldName) tab.gatePopups(session.target);
    await add(params);
    session.settings.set(identifier, () => add({ ...params, runImmediately: false }));
    return { identifier };
  },
  "Page.removeScriptToEvaluateOnNewDocument"({ identifier }, { session }) {
    if (!session.undoings.has(identifier)) throw new ProtocolError("Script not found");
    return session.undo(identifier);
  },
  "Page.setLifecycleEventsEnabled"({ enabled }, { session, forward }) {
    if (!enabled) return void session.enabled.delete("Page.lifecycleEvent");
    session.enabled.add("Page.lifecycleEvent");
    return forward({ enabled });
  },
  async "Page.getFrameTree"(_, { tab, session, forward }) {
    const isHeld = session.target === tab.page && !tab.page.info.url;
    const result = (await forward({})) as Protocol.Page.GetFrameTreeResponse;
    // By this a client knows that a pop-up's page is still to come.
    if (isHeld) result.frameTree.frame.url = ":";
    return result;
  },
  // It is always on, since bsk needs it in background tabs.
  "Emulation.setFocusEmulationEnabled": () => {},

  "Page.navigate": (params, { browser, tab, session }) => navigate(browser.host, tab, session.target, params),
  async "Page.navigateToHistoryEntry"({ entryId }, { browser, tab, forward }) {
    const { entries } = await tab.driven.connection.send("Page.getNavigationHistory");
    const entry = entries.find(({ id }) => id === entryId);
    if (entry && !entry.url.startsWith("about:blank")) requireOpenable(browser.host, entry.url, /^(https?|blob):/);
    return forward({ entryId });
  },
  "Page.reload": ({ ignoreCache, loaderId }, { forward }) => forward({ ignoreCache, loaderId }),
  "Page.bringToFront": (_, { browser, tab }) => browser.host.selectTab(tab.driven.id),
  "Page.close": (_, { browser, tab, forward }) => browser.host.allowClosing(tab.driven.id).then(() => forward({})),

  "Page.captureScreenshot": capture,
  "Page.printToPDF": capture,
  "Page.startScreencast": startScreencast,
  "Page.stopScreencast": (_, { session }) => session.undo("screencast"),
  "Page.screencastFrameAck": (_, { session }) => acknowledgeFrame(session),

  "Input.dispatchKeyEvent": (params, request) => sendInput("keys", params, request),
  "Input.insertText": (params, request) => sendInput("keys", params, request),
  "Input.imeSetComposition": (params, request) => sendInput("keys", params, request),
  "Input.dispatchMouseEvent": (params, request) =>
    sendInput(params.type === "mousePressed" ? "press" : "pointer", params, request),
  "Input.dispatchTouchEvent": (params, request) => sendInput("pointer", params, request),
  "Input.synthesizeTapGesture": (params, request) => sendInput("pointer", params, request),
  "Input.dispatchDragEvent"(params, request) {
    const { files = [], items } = params.data;
    if (files.length > 0 || items.some(({ data }) => /^\s*file:/im.test(data)))
      throw refusal("a drag may not name a file on the browser's machine", "set the files of an input");
    return sendInput("pointer", params, request);
  },

  async "DOM.setFileInputFiles"({ files, nodeId, backendNodeId, objectId }, { giveFiles, tab, session }) {
    const { connection, id } = tab.driven;
    const { target } = session;
    const { node } = await connection.send("DOM.describeNode", { nodeId, backendNodeId, objectId }, target.renderer);
    const { object } = await connection.send("DOM.resolveNode", { backendNodeId: node.backendNodeId }, target.renderer);
    const { auxData } = requireOpen(tab.contextsOf(target), (each) => each.id === contextIdOf(object.objectId));
    const type = node.attributes?.find((_, at, all) => at % 2 === 1 && all[at - 1] === "type");
    if (node.nodeName !== "INPUT" || type?.toLowerCase() !== "file")
      throw new ProtocolError("Node is not a file input element");
    await giveFiles(files.length, id, auxData.frameId, node.backendNodeId);
  },

  "Fetch.enable"(params, { tab, session }) {
    tab.gatePopups(session.target);
    return tab.interception.enable(session, params);
  },
  "Fetch.continueRequest"(params, request) {
    if (params.interceptResponse) throw heldResponsesRefused();
    const url = params.url === undefined ? undefined : requireOpenable(request.browser.host, params.url, /^https?:/);
    return answerHeld({ ...params, ...{ url } }, request);
  },
  "Fetch.fulfillRequest": answerHeld,
  "Fetch.failRequest": answerHeld,
  "Fetch.continueWithAuth": answerHeld,
  "Network.getResponseBody": readExchange,
  "Network.getRequestPostData": readExchange,
  async "Network.getCookies"(params, { browser, forward }) {
    const { cookies } = (await forward(params)) as Protocol.Network.GetCookiesResponse;
    return { cookies: browser.cookies.shown(cookies) };
  },
};

/** For an allowed method that `PAGE_METHODS` lacks. */
export function relayMethod(params: object, request: PageRequest): unknown {
  const { method, session, forward } = request;
  const [domain = "", name] = method.split(".");
  if (name === "enable") return enable(domain, params, request);
  if (name === "disable") return session.undo(domain);
  return SETTING.test(method) ? keep(method, params, request) : forward(params);
}
