// Attaches the debugger to a tab. The browser drops it whenever a PDF or another extension's frame starts to load.

import { messageOf, ToolError } from "../../base/errors.ts";
import { attempt, sleep } from "../../base/waiting.ts";
import type { TabOwner } from "../driver.ts";
import { TabFault } from "../faults.ts";
import { certificateErrorOf } from "./certificate_errors.ts";
import { isShutOut, removeForeignFrames } from "./foreign_frames.ts";

/** A removed frame takes a moment to go, and its extension may put it back. */
const REMOVAL = { tries: 20, pauseMs: 50 };

async function attachAfresh(tabId: number): Promise<void> {
  const attach = () => chrome.debugger.attach({ tabId }, "1.3");
  await attach().catch(async (thrown) => {
    // The attachment outlives the service worker, but only a new one announces the page's frames and worlds again.
    if (!messageOf(thrown).includes("already attached")) throw thrown;
    await chrome.debugger.detach({ tabId });
    await attach();
  });
}

/** The browser names no policy for `DeveloperToolsAvailability`, but nothing else keeps the debugger from a blank tab. */
function policyBehind(refusal: string, url = "about:blank"): string | undefined {
  if (/^Screenshot capture is restricted/.test(refusal)) return "DisableScreenshots, or a data loss prevention rule";
  if (/\bpolicy\.?$/.test(refusal)) return "runtime_blocked_hosts in ExtensionSettings";
  if (/^Cannot attach/.test(refusal) && url === "about:blank") return "DeveloperToolsAvailability";
  return undefined;
}

function forbidden(tabId: number, refusal: string, url?: string): ToolError {
  const policy = policyBehind(refusal, url);
  const message = `the browser does not let bsk into tab ${tabId}: ${refusal}`;
  if (!policy)
    return new ToolError("permission_denied", message, {
      reason: "restricted_tab_url",
      hint: "open a web page with `bsk navigate URL`",
    });
  return new ToolError("permission_denied", message, {
    reason: "browser_policy",
    hint: `a policy (${policy}) forbids it; ask the browser's administrator to lift it, or use another browser`,
  });
}

export async function attachDebugger(tabId: number, owner: TabOwner): Promise<void> {
  for (let tries = REMOVAL.tries; ; tries--) {
    const refusal = await attachAfresh(tabId).catch(messageOf);
    if (refusal === undefined) return;
    const tab = await attempt(chrome.tabs.get(tabId));
    if (!tab || tab.discarded) throw new TabFault(tabId, tab ? "tab_discarded" : "tab_closed");
    const certificateError = certificateErrorOf(tabId);
    if (certificateError) throw new TabFault(tabId, "certificate_warning", certificateError);
    if (!isShutOut(refusal)) throw forbidden(tabId, refusal, tab.url || tab.pendingUrl);
    if (!tries || !owner.isAgentAtWork()) throw new TabFault(tabId, "foreign_extension_frame");
    await removeForeignFrames(tabId);
    await sleep(REMOVAL.pauseMs);
  }
}
