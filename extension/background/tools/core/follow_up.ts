// Sends input together with the question about what became of it. The page holds its answer until the input has ended.
import type { World } from "../../cdp/worlds.ts";
import type { Answer, Args, Page } from "./page.ts";

/** How long after the browser has confirmed the input a silent page is told that there is no more. */
const REMINDER_MS = 8;

/** Undefined if the input made the page leave. */
export async function followUp<Q extends "verdictOnRelease" | "endFillOnRelease">(
  page: Page,
  world: World,
  input: Promise<unknown>,
  question: Q,
  ...args: Args<Q>
): Promise<Answer<Q> | undefined> {
  const answer = page.askAfterInput(world, question, ...args);
  // If the input fails, nobody wants the answer.
  answer.catch(() => {});
  await input;
  const reminder = setTimeout(() => page.ask(world, "inputEnded").catch(() => {}), REMINDER_MS);
  return answer.finally(() => clearTimeout(reminder));
}
