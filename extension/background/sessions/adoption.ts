// A tab that a session's page opens is the session's, unless it was the person who made the page open it.
import { admitPopup } from "../limits/popups.ts";
import { isConfined } from "../limits/rules.ts";
import { isPersonsDoing } from "../person/marking.ts";
import { noteOpener } from "./release.ts";
import { addTab, sessionOfTab, sessionsRestored } from "./session.ts";

let adoptions = sessionsRestored;

/** Resolves once every tab opened so far has been given to its session or left to the person. */
export function adoptionsSettled(): Promise<void> {
  return adoptions;
}

async function adopt({ sourceTabId, tabId, url }: chrome.webNavigation.WebNavigationSourceCallbackDetails) {
  const session = sessionOfTab(sourceTabId);
  // Otherwise a page could leave its limits behind by opening a tab late.
  if (!session || (!isConfined(session) && (await isPersonsDoing(session, sourceTabId)))) return;
  const { active } = await chrome.tabs.get(tabId);
  void addTab(session, tabId, active);
  noteOpener(session, tabId, sourceTabId);
  void admitPopup(session, { sourceTabId, tabId, url });
}

chrome.webNavigation.onCreatedNavigationTarget.addListener((details) => {
  // It fails only for a tab that has closed again, as a download's does.
  adoptions = adoptions.then(() => adopt(details)).catch(() => {});
});
