// The scripts that run before a page's own. They go as one, since each costs every new document some time.

import type { Renderer } from "../frames.ts";
import { SKIP_PRINTING } from "../printing.ts";
import { callText } from "../scripts.ts";
import type { Connection } from "./connection.ts";
import { limitConsole, UNCAUGHT_MARK } from "./console_limit.ts";
import { keepFrameTools } from "./frame_tools.ts";
import { IS_HEADLESS, WAY_TO_BLANK } from "./host.ts";
import { FLUSH_MARK, keepPace } from "./pace.ts";
import { runInEveryDocument } from "./page_scripts.ts";

/** The name of the script, by which its frames are left out of a line's stack. */
export const SETUP_URL = "bsk-setup";

/** No script can redefine `location`. */
export const IS_OWN_PAGE = 'location.protocol === "chrome-extension:"';

/** A redirect can leave one of them in a tab's history, and no request for such a page can be held. */
const STOP_OWN_PAGES = `if (location.href !== ${JSON.stringify(WAY_TO_BLANK)}) stop();`;

/** In a page that was there first, any one of them may meet something that it does not expect. */
const apart = (script: string) => `try { ${script} } catch {}\n`;
const NAME = `//# sourceURL=${SETUP_URL}`;
// The first takes the console's own function before the second limits it.
const IN_DOCUMENTS =
  apart(callText(keepPace, FLUSH_MARK)) +
  apart(callText(limitConsole, UNCAUGHT_MARK)) +
  apart(callText(keepFrameTools)) +
  apart(IS_HEADLESS ? "" : SKIP_PRINTING) +
  NAME;
const IN_WORKERS = apart(callText(keepPace, "")) + apart(callText(limitConsole, "")) + NAME;

export function setUpDocuments(connection: Connection, renderer: Renderer): Promise<unknown> {
  return runInEveryDocument(
    connection,
    `if (${IS_OWN_PAGE}) { ${STOP_OWN_PAGES} } else { ${IN_DOCUMENTS}\n}`,
    renderer,
  );
}

export function setUpWorker(connection: Connection, worker: string): void {
  connection.post("Runtime.evaluate", { expression: IN_WORKERS, silent: true }, worker);
}
