// Questions to the page script, and their outcomes, in the JSON that they travel as.
import type { Asked, Outcome } from "../page/types.ts";
import type { Argument, Asker } from "./scripts.ts";

/** The nodes among the arguments go beside the text. */
export function encodeQuestion(
  { sessionId: session, reveals, step }: Asker,
  question: string,
  args: Argument[],
  tickets: Pick<Asked, "ticket" | "pathTicket"> = { ticket: Math.random() },
): { json: string; nodes: { objectId: string }[] } {
  const nodes: { objectId: string }[] = [];
  const placed = args.map((each) => ("objectId" in each ? { node: nodes.push(each) - 1 } : each));
  const asked: Asked = { ...tickets, session, question, args: placed, reveals, step };
  return { json: JSON.stringify(asked), nodes };
}

/** JSON escapes no surrogate but one that is half a pair. */
const wellFormed = (json: string) =>
  json.includes("\\ud")
    ? json.replace(/\\(?:\\|ud[89a-f]\w\w)/g, (escaped) => (escaped === "\\\\" ? escaped : "\ufffd"))
    : json;

export const decodeOutcome = (json: string): Outcome<unknown> => JSON.parse(wellFormed(json));
