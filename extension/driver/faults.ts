// The ways in which a whole tab can be out of reach.
import { ToolError } from "../base/errors.ts";
import { CERTIFICATE_HINT } from "./certificates.ts";

const RELOAD = "run `bsk reload`, or `bsk navigate URL`";

const FAULTS = {
  tab_crashed: ["has crashed", RELOAD],
  tab_discarded: ["was discarded by the browser to save memory", RELOAD],
  tab_frozen: ["was frozen by the browser to save power", "wake it with `bsk tab select`, or run `bsk reload`"],
  foreign_extension_frame: [
    "holds a frame of another extension, such as a password manager's menu, and the browser then shuts bsk out",
    "ask the person to close it or to turn that extension off for this site, or go elsewhere with `bsk navigate URL`",
  ],
  certificate_warning: ["shows the browser's warning that the site's certificate is not trusted", CERTIFICATE_HINT],
  tab_closed: ["was closed", "run `bsk tab list`"],
  debugger_detached: ["was taken from bsk's debugger", "look at the page with `bsk snapshot` before trying again"],
} as const;

export type FaultReason = keyof typeof FAULTS;

export class TabFault extends ToolError {
  constructor(tabId: number, reason: FaultReason, browserError?: string) {
    const [what, hint] = FAULTS[reason];
    const cause = browserError ? ` (${browserError})` : "";
    super(reason === "tab_closed" ? "not_found" : "cdp_failed", `tab ${tabId} ${what}${cause}`, { reason, hint });
  }
}
