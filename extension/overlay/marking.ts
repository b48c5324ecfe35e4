// Draws the frame, the agent's name, Stop, and a request for help over the page.
import { element } from "../shared/dom.ts";
import { helpCard } from "../shared/help_card.ts";
import type { Box, FromMarking, MarkingView } from "../shared/marking.ts";
import theme from "../shared/theme.css";
import { words } from "../shared/words.ts";
import styles from "./marking.css";

/** A target scrolled to the middle is better left with the request below it. */
const LOWER_PART = 0.55;

export class Marking {
  readonly #host = element("div", { popover: "manual" });
  readonly #highlights = element("div", {});
  readonly #dock = element("div", { className: "dock" });
  readonly #frame = element("div", { className: "frame" }, this.#highlights, this.#dock);
  readonly #watcher = new MutationObserver(() => this.#mount());
  readonly #removal = new AbortController();
  readonly #actions = new Map<Element, () => void>();
  #drawn = "";

  constructor(private readonly send: (message: FromMarking) => void) {
    // A constructed sheet is exempt from the page's content security policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(theme + styles);
    const root = this.#host.attachShadow({ mode: "closed" });
    root.adoptedStyleSheets = [sheet];
    root.append(this.#frame);
    globalThis.bskMarking = this.#host;

    // Typing a note must not set off the page's shortcuts.
    for (const type of ["keydown", "keypress", "keyup", "click"])
      root.addEventListener(type, (e) => e.stopPropagation());
    const options = { capture: true, signal: this.#removal.signal };
    addEventListener("pointerdown", (event) => this.#pressByPosition(event), options);
    addEventListener("toggle", (event) => event.target !== this.#host && this.#raise(), options);
    this.#mount();
  }

  draw(view: MarkingView): void {
    this.#frame.dataset.mode = view.mode;
    this.#drawDock(view);
    const [first] = view.highlights;
    // The request moves, once, off the very thing that it points at.
    if (first && !this.#highlights.hasChildNodes() && first.y + first.height / 2 > innerHeight * LOWER_PART)
      this.#dock.classList.add("raised");
    this.#highlights.replaceChildren(...view.highlights.map(highlight));
  }

  #drawDock(view: MarkingView): void {
    // Building the dock afresh would take the focus from a half-typed note.
    const content = `${view.activity} ${view.help?.id}`;
    if (content === this.#drawn) return;
    this.#drawn = content;
    this.#actions.clear();
    this.#dock.replaceChildren(...(view.help ? [helpCard(view.help, this.send)] : []), this.#pill(view));
  }

  remove(): void {
    this.#watcher.disconnect();
    this.#removal.abort();
    this.#host.remove();
  }

  #pill({ agent, activity }: MarkingView): HTMLElement {
    const move = this.#control("⇅", "move", () => this.#dock.classList.toggle("raised"));
    move.title = words("move_marking");
    return element(
      "div",
      { className: `pill ${activity}` },
      element("span", {}, words(`activity_${activity}`, agent)),
      move,
      activity === "recording"
        ? this.#control(words("finish"), "primary", () => this.send({ kind: "finish_recording" }))
        : this.#control(words("stop"), "danger", () => this.send({ kind: "stop" })),
    );
  }

  /** It takes no focus and has no click action, so the agent's keys can never reach it. */
  #control(label: string, className: string, action: () => void): HTMLElement {
    const control = element("button", { className, tabIndex: -1 }, label);
    this.#actions.set(control, action);
    return control;
  }

  /** Going by position also works under a modal dialog, which makes everything else in the page inert. */
  #pressByPosition(event: PointerEvent): void {
    if (!event.isTrusted || this.#frame.dataset.mode !== "live") return;
    for (const [control, action] of this.#actions) {
      const { left, right, top, bottom } = control.getBoundingClientRect();
      if (event.clientX < left || event.clientX >= right || event.clientY < top || event.clientY >= bottom) continue;
      event.preventDefault();
      event.stopImmediatePropagation();
      action();
      return;
    }
  }

  /** Runs again whenever the page has removed the marking or replaced its root. */
  #mount(): void {
    const root = document.documentElement;
    this.#watcher.observe(document, { childList: true });
    if (!root) return;
    this.#watcher.observe(root, { childList: true });
    if (!document.body || this.#host.parentNode === root) return;
    root.append(this.#host);
    this.#raise();
  }

  /** The top layer paints in order of arrival. */
  #raise(): void {
    if (!this.#host.isConnected) return;
    this.#host.popover = "manual";
    this.#host.hidePopover();
    this.#host.showPopover();
  }
}

function highlight({ x, y, width, height }: Box): HTMLElement {
  const box = element("div", { className: "highlight" });
  Object.assign(box.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
  return box;
}
