// Answers alert, confirm, prompt and leave-page dialogs, which stop the page until someone does.
import type { Protocol } from "devtools-protocol";
import type { Connection } from "./connection.ts";

const MAX_UNREPORTED = 20;
const MAX_MESSAGE_CHARS = 4096;

export interface DialogInfo {
  tab_id: number;
  sequence: number;
  type: string;
  message: string;
  url: string;
  default_prompt?: string;
  handled: "accepted" | "dismissed";
}

export class Dialogs {
  /** The last action's wish, which also covers a dialog that it causes later. */
  accepts = true;
  #calls = 0;
  #sequence = 0;
  #open: Protocol.Page.JavascriptDialogOpeningEvent | undefined;
  #unreported: DialogInfo[] = [];

  constructor(private readonly connection: Connection) {
    connection.on("Page.javascriptDialogOpening", (dialog) => {
      this.#open = dialog;
      // Between commands it may be the person who is using the page.
      if (this.#calls > 0) this.#answer();
    });
    connection.on("Page.javascriptDialogClosed", () => {
      this.#open = undefined;
    });
  }

  /** Answers dialogs, starting with one that is open, until the function that it gives is called. */
  attend(): () => void {
    this.#calls++;
    this.#answer();
    return () => void this.#calls--;
  }

  #answer(): void {
    if (!this.#open) return;
    const { type, message, url, defaultPrompt } = this.#open;
    this.#open = undefined;
    this.connection.post("Page.handleJavaScriptDialog", { accept: this.accepts, promptText: defaultPrompt });
    const info: DialogInfo = {
      tab_id: this.connection.tabId,
      sequence: ++this.#sequence,
      type,
      message: message.slice(0, MAX_MESSAGE_CHARS),
      url: url.slice(0, MAX_MESSAGE_CHARS),
      handled: this.accepts ? "accepted" : "dismissed",
      ...(defaultPrompt && { default_prompt: defaultPrompt.slice(0, MAX_MESSAGE_CHARS) }),
    };
    this.#unreported = [...this.#unreported, info].slice(-MAX_UNREPORTED);
  }

  get refusedToLeave(): boolean {
    return this.#unreported.some(({ type, handled }) => type === "beforeunload" && handled === "dismissed");
  }

  take(): DialogInfo[] {
    return this.#unreported.splice(0);
  }
}
