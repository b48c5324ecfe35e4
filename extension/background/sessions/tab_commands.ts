import type { Handler } from "../calls/call.ts";
import { messageOf, ToolError } from "../calls/errors.ts";
import { adoptionsSettled } from "./adoption.ts";
import { closeTab } from "./closing.ts";
import { isVisibleTo } from "./scope.ts";
import { addTab, dropTab, makeCurrent, type Session } from "./session.ts";

const list: Handler<"tool.tab_list"> = async ({ session, params: { scope = "all" } }) => {
  await adoptionsSettled();
  const tabs = (await chrome.tabs.query({}))
    .filter((tab) => isVisibleTo(session, tab))
    .map(({ id = 0, windowId, title, url, pendingUrl, active }) => {
      const isOwn = session.tabIds.includes(id);
      return {
        tab_id: id,
        window_id: windowId,
        title,
        url: url || pendingUrl,
        active: isOwn ? id === session.currentTabId : active,
        scope: isOwn ? "agent" : "user",
      };
    });
  return { tabs: tabs.filter((tab) => scope === "all" || tab.scope === scope) };
};

export async function openTab(
  session: Session,
  { url = "about:blank", active = true, index }: chrome.tabs.CreateProperties,
) {
  // Opening a tab in front would also raise its window over the person's.
  const tab = await chrome.tabs.create({ windowId: session.windowId, url, active: false, index }).catch((thrown) => {
    throw new ToolError("invalid_params", `the browser did not open the tab: ${messageOf(thrown)}`, {
      hint: "give a whole address, such as https://host/path",
    });
  });
  const tabId = tab.id as number;
  if (active) await chrome.tabs.update(tabId, { active });
  await addTab(session, tabId, active);
  return { tab_id: tabId, window_id: tab.windowId, url: tab.url || tab.pendingUrl || "" };
}

const select: Handler<"tool.tab_select"> = async (call) => {
  const { id } = await call.tab();
  const tab = await chrome.tabs.update(id, { active: true });
  makeCurrent(call.session, id);
  return { tab_id: id, window_id: tab?.windowId };
};

/** A session always has a tab to work in; a window would also close with its last one. */
export async function keepWindowOpen(session: Session, leavingTabId: number): Promise<void> {
  const tabs = await chrome.tabs.query({ windowId: session.windowId });
  if (!tabs.some(({ id = 0 }) => id !== leavingTabId && session.tabIds.includes(id))) await openTab(session, {});
}

const close: Handler<"tool.tab_close"> = async (call) => {
  const { session } = call;
  const { id } = await call.tab();
  if (session.loans.some((loan) => loan.tabId === id))
    throw new ToolError("invalid_params", `tab ${id} is only lent`, { hint: `run \`bsk tab return ${id}\`` });
  await keepWindowOpen(session, id);
  if (!(await closeTab(id)))
    throw new ToolError("cdp_failed", `tab ${id} did not close`, { hint: "it may be showing a dialog; try again" });
  if (session.tabIds.includes(id)) await dropTab(session, id);
  if (session.currentTabId !== undefined) await chrome.tabs.update(session.currentTabId, { active: true });
  return { tab_id: id };
};

const resize: Handler<"tool.window_resize"> = async ({ session: { windowId }, params: { width, height } }) => {
  // A maximised window takes no size, but restoring one also focuses it.
  const state = (await chrome.windows.get(windowId)).state === "normal" ? undefined : "normal";
  // The browser may not grant the whole wish, so the answer is the size that it reports.
  const window = await chrome.windows.update(windowId, { state, width, height }).catch((thrown) => {
    throw new ToolError("invalid_params", `the window cannot be ${width}x${height}: ${messageOf(thrown)}`, {
      hint: "choose a size that fits the screen, or use `bsk emulate --width W --height H`",
    });
  });
  return { window_id: windowId, width: window.width, height: window.height };
};

const create: Handler<"tool.tab_create"> = async ({ session, params }) => {
  // The index counts from the first tab that is not pinned, since agents do not see the control tab.
  const pinned = await chrome.tabs.query({ windowId: session.windowId, pinned: true });
  return openTab(session, { ...params, index: params.index === undefined ? undefined : params.index + pinned.length });
};

export const windowHandlers = {
  "tool.tab_list": list,
  "tool.tab_create": create,
  "tool.tab_select": select,
  "tool.tab_close": close,
  "tool.window_resize": resize,
};
