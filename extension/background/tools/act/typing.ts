// The commands that use the keyboard, or set a field.
import type { FillPlan } from "../../../page/types.ts";
import type { Handler } from "../../calls/call.ts";
import type { World } from "../../cdp/worlds.ts";
import { act, actOrClose } from "../core/action.ts";
import { followUp } from "../core/follow_up.ts";
import { type Page, Refused } from "../core/page.ts";
import { about } from "../core/refusals.ts";
import { atOnce, childWorld, optionalTarget, targetOf, used, whenReady } from "../core/targets.ts";
import { insertText, pressKey, typeText } from "./keyboard.ts";
import { IS_MAC, keyNamed, parseChord, SHORTCUT_MODIFIER } from "./keys.ts";

/** How long a field may take to show its new value. */
const READ_BACK_MS = 300;
const MAX_RETYPED_CHARS = 200;

async function enter(page: Page, world: World, plan: FillPlan, value: string, clear: boolean): Promise<void> {
  if (plan.method === "set") return;
  if (plan.method === "keys") {
    await pressKey(page, keyNamed(clear ? "a" : IS_MAC ? "ArrowDown" : "End"), [SHORTCUT_MODIFIER]);
    await page.askAfterInput(world, "nextFrame");
  }
  if (value && plan.pastes && (await page.askAfterInput(world, "paste", value))) return;
  if (value) await insertText(page, value);
  else if (clear && !plan.wasEmpty) await pressKey(page, keyNamed("Backspace"));
}

async function enterAndRead(page: Page, world: World, plan: FillPlan, value: string, clear: boolean) {
  if (value && plan.plain && plan.method === "insert" && !plan.pastes)
    return followUp(page, world, insertText(page, value, true), "endFillOnRelease", READ_BACK_MS);
  await enter(page, world, plan, value, clear);
  return page.askAfterInput(world, "endFill", READ_BACK_MS);
}

/** Some masks take one key at a time, and nothing else. */
async function retype(page: Page, world: World) {
  const whole = await page.ask(world, "restartFill");
  await pressKey(page, keyNamed("Backspace"));
  await typeText(page, whole, () => page.askAfterInput(world, "nextFrame"));
  return page.askAfterInput(world, "endFill", READ_BACK_MS);
}

export const fill: Handler<"tool.fill"> = (call) =>
  act(call, async (page) => {
    const target = targetOf(call.params);
    const { clear_before: clear = true } = call.params;
    const value = call.params.value.replaceAll("\r\n", "\n");
    const { world, plan, first } = await whenReady(page, target, async (world) => {
      const plan = await page.ask(world, "beginFill", target, value, clear);
      return { world, plan, first: await enterAndRead(page, world, plan, value, clear) };
    });
    return about(target, async () => {
      const mayRetype =
        plan.plain && plan.method === "insert" && value.length <= MAX_RETYPED_CHARS && !/[\n\t]/.test(value);
      const last = first && !first.holds && mayRetype ? await retype(page, world) : first;
      // A page that leaves at once, as one does on the last digit of a code, has taken the value.
      if (!last || last.holds)
        return { ...used(target), value_length: plan.secret ? undefined : (last?.length ?? [...value].length) };
      await page.ask(world, "undoFill");
      throw new Refused(
        "value_not_accepted",
        `did not take the value: it showed ${last.shown}${plan.plain ? ", and has its old value again" : ""}`,
      );
    });
  });

async function typingTarget(page: Page, world: World): Promise<{ world: World; isBox: boolean }> {
  const kind = await page.ask(world, "typingTarget");
  return kind === "frame" ? typingTarget(page, await childWorld(page, world, 0)) : { world, isBox: kind === "box" };
}

export const type: Handler<"tool.type"> = (call) =>
  act(call, async (page) => {
    const { world, isBox } = await about("the focus", () =>
      page.persist(async () => typingTarget(page, await page.world())),
    );
    // A key that comes before the focus has moved on to the next box is lost.
    await typeText(page, call.params.text, isBox ? () => page.askAfterInput(world, "handlersDone") : undefined);
    await page.catchUp();
    return {};
  });

export const press: Handler<"tool.press"> = (call) =>
  actOrClose(call, async (page, sending) => {
    const { key, modifiers } = parseChord(call.params.key, call.params.modifiers);
    const target = optionalTarget(call.params);
    if (target) await whenReady(page, target, (world) => page.ask(world, "focus", target));
    const result = { key: key.key, code: key.code, modifiers };
    sending(result);
    await pressKey(page, key, modifiers, call.params.hold_ms);
    await page.catchUp();
    return result;
  });

export const select: Handler<"tool.select"> = (call) =>
  act(call, async (page) => {
    const target = targetOf(call.params);
    const { world, chosen } = await whenReady(page, target, async (world) => ({
      world,
      chosen: await page.ask(world, "beginSelect", target, call.params.values),
    }));
    await about(target, () => page.askAfterInput(world, "endSelect"));
    return { ...used(target), ...chosen };
  });

export const focus: Handler<"tool.focus"> = (call) =>
  act(call, async (page) => {
    const target = targetOf(call.params);
    await whenReady(page, target, (world) => page.ask(world, "focus", target));
    return used(target);
  });

export const blur: Handler<"tool.blur"> = (call) =>
  act(call, async (page) => {
    const target = targetOf(call.params);
    await atOnce(page, target, (world) => page.ask(world, "blur", target));
    return used(target);
  });
