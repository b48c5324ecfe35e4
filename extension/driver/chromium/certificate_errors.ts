// Chromium keeps debuggers off its certificate warning, so the cause has to come from elsewhere.

import { isCertificateError } from "../certificates.ts";

const errors = new Map<number, string>();

chrome.webNavigation.onErrorOccurred.addListener(({ tabId, frameId, error }) => {
  if (frameId === 0 && isCertificateError(error)) errors.set(tabId, error);
});
chrome.webNavigation.onCommitted.addListener(({ tabId, frameId }) => frameId === 0 && errors.delete(tabId));
chrome.tabs.onRemoved.addListener((tabId) => errors.delete(tabId));

/** Why the tab shows that warning, if it does. */
export const certificateErrorOf = (tabId: number) => errors.get(tabId);
