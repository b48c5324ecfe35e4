// Keeps agents' scripts and stored secrets apart. A tab's page is tainted by one or the other, and shares that with its
// frames, and with the pop-ups and openers that a script can reach into.

import { ToolError } from "../base/errors.ts";
import { attempt } from "../base/waiting.ts";
import type { DrivenTab } from "../driver/tab.ts";
import { attachedTab, drivenTab } from "./driven_tabs.ts";
import { openerPairs, reachedFrom } from "./release.ts";
import { type Session, tabJoined } from "./session.ts";
import { storedSecretsRestored } from "./stored_secrets.ts";

type Taint = "script" | "secret";

/** For each taint, the loaders of the pages that have it. A page keeps its loader in the back-forward cache. */
interface TabTaints extends Partial<Record<Taint, string[]>> {
  /** Script may be in any page that it ever shows. */
  isScriptedForGood?: boolean;
  /** Tabs that a script has had in reach together with this one. It can live on in either, and come back. */
  scriptedWith?: number[];
}

const KEY_PREFIX = "page-taints:";
const MAX_PAGES = 50;

const taints = new Map<number, TabTaints>();
/** One entry for each client that may run script in any of a session's tabs. */
const scriptedSessions = new Set<{ session: Session }>();

/** A write for each page would slow script down. So once the service worker restarts, script has tainted its whole tab. */
function storedForm({ secret, script, scriptedWith, isScriptedForGood }: TabTaints = {}): TabTaints {
  return { secret, isScriptedForGood: !!(script ?? scriptedWith ?? isScriptedForGood) };
}

function update(tabId: number, changes: TabTaints): Promise<void> | undefined {
  const before = storedForm(taints.get(tabId));
  taints.set(tabId, { ...taints.get(tabId), ...changes });
  const after = storedForm(taints.get(tabId));
  if (after.secret === before.secret && after.isScriptedForGood === before.isScriptedForGood) return undefined;
  return chrome.storage.session.set({ [KEY_PREFIX + tabId]: after });
}

export const taintsRestored: Promise<void> = storedSecretsRestored.then(async (knowsSecrets) => {
  for (const [key, kept] of Object.entries(await chrome.storage.session.get<Record<string, TabTaints>>())) {
    if (!key.startsWith(KEY_PREFIX)) continue;
    const tabId = Number(key.slice(KEY_PREFIX.length));
    taints.set(tabId, kept);
    // The extension has crashed, and could no longer mask what this tab was given.
    if (kept.secret && !knowsSecrets) await attempt(chrome.tabs.remove(tabId));
  }
});

chrome.tabs.onRemoved.addListener(async (closedId) => {
  await taintsRestored;
  for (const [tabId, { scriptedWith }] of taints) {
    const tab = scriptedWith?.includes(closedId) && attachedTab(tabId);
    if (!tab) continue;
    void taintPage(tab, "script");
    void update(tabId, { scriptedWith: scriptedWith?.filter((id) => id !== closedId) });
  }
  if (taints.delete(closedId)) await chrome.storage.session.remove(KEY_PREFIX + closedId);
});

/** Taints the page that the tab shows now. */
export function taintPage({ id, loading }: DrivenTab, taint: Taint): Promise<void> | undefined {
  const pages = taints.get(id)?.[taint] ?? [];
  if (!pages.includes(loading.loaderId)) return update(id, { [taint]: [...pages, loading.loaderId].slice(-MAX_PAGES) });
  return undefined;
}

/** For script that comes with pages, and not in one call. */
export function taintTab(tabId: number): void {
  if (!taints.get(tabId)?.isScriptedForGood) void update(tabId, { isScriptedForGood: true });
}

function taintTogether(tabIds: number[]): void {
  for (const tabId of tabIds) {
    const known = taints.get(tabId)?.scriptedWith ?? [];
    const added = tabIds.filter((id) => id !== tabId && !known.includes(id));
    if (added.length) void update(tabId, { scriptedWith: [...known, ...added] });
  }
}

/** The tab, and its pop-ups and openers that are still the session's. */
export const familyOf = (session: Session, tab: DrivenTab) =>
  [...reachedFrom(session, [tab.id])].filter((id) => id === tab.id || session.tabIds.includes(id));

export function taintWithScript(session: Session, tab: DrivenTab): void {
  void taintPage(tab, "script");
  if (openerPairs(session).length) taintTogether(familyOf(session, tab));
}

/** Call as the pop-up opens, before its opener can go to another page. */
export function taintPopup(popupId: number, openerId: number): void {
  const opener = taints.has(openerId) && attachedTab(openerId);
  if (opener && isTainted(opener, "script")) taintTogether([popupId, openerId]);
}

export const hasHadSecret = ({ id }: DrivenTab) => taints.get(id)?.secret !== undefined;

function isLastinglyScripted(tabId: number): boolean {
  const { isScriptedForGood, scriptedWith } = taints.get(tabId) ?? {};
  return isScriptedForGood === true || !!scriptedWith?.length;
}

function isTainted({ id, loading }: DrivenTab, taint: Taint): boolean {
  const pages = taints.get(id)?.[taint] ?? [];
  // Until the driver has entered the tab, its page has no name.
  const mayBeForgotten = (loading.isRestored && pages.length === MAX_PAGES) || (!loading.loaderId && pages.length > 0);
  return mayBeForgotten || pages.includes(loading.loaderId) || (taint === "script" && isLastinglyScripted(id));
}

/** The tab itself, or else a pop-up or an opener of its, whose page has the taint. */
function taintedNear(session: Session, tab: DrivenTab, taint: Taint): number | undefined {
  if (isTainted(tab, taint)) return tab.id;
  const others = [...reachedFrom(session, [tab.id])].filter((id) => taints.has(id));
  return others.find((id) =>
    session.tabIds.includes(id) ? isTainted(drivenTab(session, id), taint) : taints.get(id)?.[taint],
  );
}

export const isNearSecret = (session: Session, tab: DrivenTab) => taintedNear(session, tab, "secret") !== undefined;

const pageOf = (tab: DrivenTab, tabId: number) =>
  tabId === tab.id ? "this page" : `tab ${tabId}, which opened this page or was opened by it`;

function secretIn(place: string): ToolError {
  return new ToolError("permission_denied", `script may not run, since a stored secret is in ${place}`, {
    reason: "secret_in_page",
    hint: "use bsk's other commands, or first have that tab load another page, as with `bsk navigate`",
    effect_state: "none",
  });
}

export function requireNoSecret(session: Session, tab: DrivenTab): void {
  const tabId = taintedNear(session, tab, "secret");
  if (tabId !== undefined) throw secretIn(pageOf(tab, tabId));
}

export function requireNoSecretInSession(session: Session): void {
  const tabId = session.tabIds.find((id) => taints.has(id) && isTainted(drivenTab(session, id), "secret"));
  if (tabId !== undefined) throw secretIn(`tab ${tabId}`);
}

export function pageScripted(cause: string, hint: string): ToolError {
  return new ToolError("permission_denied", `no secret is filled, since ${cause}`, {
    reason: "page_scripted",
    hint,
    effect_state: "none",
  });
}

export function requireUnscripted(session: Session, tab: DrivenTab): void {
  if (scriptedSessions.values().some((entry) => entry.session === session))
    throw pageScripted("`bsk cdp` is serving this session", "end it, and open the page with `bsk tab create`");
  const tabId = taintedNear(session, tab, "script");
  if (tabId === undefined) return;
  if (isLastinglyScripted(tabId))
    throw pageScripted("an agent's script has had this tab in reach", "open the page with `bsk tab create`");
  throw pageScripted(
    `an agent ran script in ${pageOf(tab, tabId)}`,
    "load that tab's page afresh with `bsk reload`, and fill the secret before any script",
  );
}

/** For a client that may run script in any of the session's tabs. Gives the function that ends this. */
export function admitScripts(session: Session): () => void {
  requireNoSecretInSession(session);
  const entry = { session };
  scriptedSessions.add(entry);
  session.tabIds.forEach(taintTab);
  return () => void scriptedSessions.delete(entry);
}

tabJoined.add((session, tabId) => {
  if (scriptedSessions.values().some((entry) => entry.session === session)) taintTab(tabId);
});
