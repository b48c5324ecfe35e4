// Drags with the mouse, and with the browser's own drag and drop where the page starts that.
import type { Protocol } from "devtools-protocol";
import type { Params } from "#commands";
import type { Point, Target } from "../../../page/types.ts";
import { isFields } from "../../../shared/json.ts";
import type { Handler } from "../../calls/call.ts";
import { ToolError } from "../../calls/errors.ts";
import { asAgentInput } from "../../person/marking.ts";
import { act } from "../core/action.ts";
import { type Page, Refused } from "../core/page.ts";
import { atOnce, boundsInViewport, whenReady } from "../core/targets.ts";
import { bitsOf } from "./keys.ts";
import { aimAt, aimOutward, clickAt, mouseEvent, requireInViewport, rounded } from "./mouse.ts";

const DEFAULT_DURATION_MS = 500;
const STEP_MS = 25;
const MIN_STEPS = 5;
/** Further than any library waits before it takes a press for a drag. */
const START_DISTANCE_PX = 12;

type DragParams = Params["tool.drag"];
type End = Target & { offset?: Point | undefined };

const malformed = (message: string) =>
  new ToolError("invalid_params", message, { hint: "give a source, and either --to TARGET or --dx and --dy" });

function pointOf(value: unknown, name: string): Point {
  const { x = 0, y = 0 } = isFields(value) ? value : { x: null };
  if (typeof x === "number" && typeof y === "number") return { x, y };
  throw malformed(`${name} must be {x, y}`);
}

function endOf(value: unknown, name: string): End {
  const { ref, selector, offset } = isFields(value) ? value : ({} as Record<string, unknown>);
  const place = { offset: offset === undefined ? undefined : pointOf(offset, `${name}.offset`) };
  if (typeof ref === "string" && selector === undefined) return { ref, ...place };
  if (typeof selector === "string" && ref === undefined) return { selector, ...place };
  throw malformed(`${name} must have a ref or a selector`);
}

class Drag {
  #data: Protocol.Input.DragData | undefined;
  #entered = false;
  #isDown = false;

  constructor(
    private readonly page: Page,
    private readonly params: DragParams,
    private at: Point,
  ) {}

  #mouse(type: "mouseMoved" | "mousePressed" | "mouseReleased") {
    return this.page.tab.connection.send(
      "Input.dispatchMouseEvent",
      mouseEvent(type, this.at, this.params, this.#isDown),
    );
  }

  #drag(type: Protocol.Input.DispatchDragEventRequest["type"], data: Protocol.Input.DragData) {
    return this.page.tab.connection.send("Input.dispatchDragEvent", {
      type,
      ...this.at,
      data,
      modifiers: bitsOf(this.params.modifiers),
    });
  }

  async #step(point: Point): Promise<void> {
    this.at = point;
    if (!this.#data) return this.#mouse("mouseMoved");
    if (!this.#entered) await this.#drag("dragEnter", this.#data);
    this.#entered = true;
    await this.#drag("dragOver", this.#data);
  }

  async glide(to: Point, durationMs: number): Promise<void> {
    const from = this.at;
    const steps = Math.max(MIN_STEPS, Math.round(durationMs / STEP_MS));
    for (let step = 1; step <= steps; step++) {
      const share = step / steps;
      await Promise.all([
        this.#step({ x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share }),
        this.page.pause(durationMs / steps),
      ]);
    }
  }

  /** Holds the button down while `move` runs, and lets go whatever happens. */
  async hold(move: () => Promise<Point>): Promise<Point> {
    const { connection } = this.page.tab;
    const stopListening = connection.on("Input.dragIntercepted", ({ data }) => {
      this.#data = data;
    });
    await this.page.send("Input.setInterceptDrags", { enabled: true });
    let ending: "drop" | "dragCancel" = "dragCancel";
    try {
      await this.#mouse("mouseMoved");
      this.#isDown = true;
      await this.#mouse("mousePressed");
      const to = await move();
      await this.#step(to);
      ending = "drop";
      return to;
    } finally {
      stopListening();
      this.#isDown = false;
      await (this.#data ? this.#drag(ending, this.#data) : this.#mouse("mouseReleased"));
      connection.post("Input.setInterceptDrags", { enabled: false });
    }
  }
}

/** The destination while the source is in hand. What is dragged now covers things, so there is no hit test. */
async function scrollToDestination(page: Page, target: End): Promise<Point> {
  const { x, y, width, height } = await atOnce(page, target, (world) => boundsInViewport(page, world, target, true));
  return rounded({ x: x + (target.offset?.x ?? width / 2), y: y + (target.offset?.y ?? height / 2) });
}

/** The destination, if the pointer can reach it with the page scrolled as it is. */
function destinationInView(page: Page, target: End): Promise<Point | undefined> {
  return whenReady(page, target, async (world) => {
    try {
      return await aimOutward(
        page,
        world,
        await page.ask(world, "aim", target, {
          enabled: false,
          guard: false,
          attempt: 0,
          offset: target.offset,
          stay: true,
        }),
      );
    } catch (thrown) {
      if (thrown instanceof Refused && /^element_(covered|not_visible)$/.test(thrown.reason)) return undefined;
      throw thrown;
    }
  });
}

export const drag: Handler<"tool.drag"> = (call) =>
  act(call, async (page) => {
    const { params } = call;
    const { hold_ms = 0, duration_ms = DEFAULT_DURATION_MS } = params;
    if ((params.target === undefined) === (params.delta === undefined))
      throw malformed("a drag needs a target or a distance, and not both");
    const source = endOf(params.source, "source");
    const target = params.target === undefined ? undefined : endOf(params.target, "target");
    const delta = target ? { x: 0, y: 0 } : pointOf(params.delta, "delta");
    // A destination that cannot be reached is refused before anything is picked up.
    if (target) await aimAt(page, target, { offset: target.offset });
    const from = await aimAt(page, source, { enabled: true, offset: source.offset });
    const known = target
      ? await destinationInView(page, target)
      : await requireInViewport(page, { x: from.x + delta.x, y: from.y + delta.y });

    const gesture = new Drag(page, params, from);
    const move = async () => {
      await page.pause(hold_ms);
      if (!known) await gesture.glide({ x: from.x, y: from.y + START_DISTANCE_PX }, 0);
      const to = known ?? (await scrollToDestination(page, target as End));
      await gesture.glide(to, duration_ms);
      return to;
    };
    if (params.mode !== "click-move-click")
      return { from, to: await asAgentInput(page.tab.id, () => gesture.hold(move)) };
    await clickAt(page, from, params);
    const to = await asAgentInput(page.tab.id, move);
    await clickAt(page, to, params);
    return { from, to };
  });
