// Runs the agent's script in the page's own world.
import type { Protocol } from "devtools-protocol";
import type { Handler } from "../../calls/call.ts";
import { ToolError } from "../../calls/errors.ts";
import { CdpError } from "../../cdp/connection.ts";
import { textOfValue } from "../../cdp/console.ts";
import { act } from "../core/action.ts";
import type { Page } from "../core/page.ts";

const objectGroup = "bsk evaluate";

type Evaluation = { ok: true; value: unknown } | { ok: false; error: { text: string; line?: number; column?: number } };

export async function runScript(
  page: Page,
  expression: string,
  options: { awaitPromise: boolean; returnByValue: boolean },
): Promise<Protocol.Runtime.EvaluateResponse> {
  // `timeout` ends a script that loops, which would otherwise take the tab with it.
  const request = { expression, ...options, objectGroup, userGesture: true, timeout: Math.max(1, page.remainingMs) };
  await page.until(() => !page.tab.loading.pending);
  page.requireAllowed();
  let response = await page.send("Runtime.evaluate", request);
  // The console's mode allows await at the top, and a name that an earlier script declared. Neither script has begun to run.
  const problem = response.exceptionDetails;
  if (problem?.exception?.className === "SyntaxError" && !problem.stackTrace) {
    response = await page.send("Runtime.evaluate", { ...request, expression: `{${expression}\n}`, replMode: true });
    if (response.exceptionDetails?.exception?.className === "SyntaxError")
      response = { result: response.result, exceptionDetails: problem };
  }
  if (response.result.objectId || response.exceptionDetails)
    page.tab.connection.post("Runtime.releaseObjectGroup", { objectGroup });
  return response;
}

export function failureOf({ exception, text, lineNumber, columnNumber }: Protocol.Runtime.ExceptionDetails) {
  return {
    text: exception ? textOfValue(exception).replace(/\n\s+at .*/s, "") : text,
    line: lineNumber + 1,
    column: columnNumber + 1,
  };
}

function outcomeOf({ result, exceptionDetails }: Protocol.Runtime.EvaluateResponse): Evaluation {
  if (exceptionDetails) return { ok: false, error: failureOf(exceptionDetails) };
  if (result.unserializableValue) return { ok: true, value: result.unserializableValue.replace(/^(-?\d+)n$/, "$1") };
  return { ok: true, value: "value" in result ? result.value : (result.description ?? null) };
}

export const evaluate: Handler<"tool.evaluate"> = (call) =>
  act(call, async (page) => {
    const { expression, await_promise: awaitPromise = true, return_by_value: returnByValue = true } = call.params;
    try {
      return outcomeOf(await runScript(page, expression, { awaitPromise, returnByValue }));
    } catch (thrown) {
      if (!(thrown instanceof CdpError)) throw thrown;
      if (/chain is too long|returned by value/.test(thrown.message)) {
        return {
          ok: false,
          error: { text: "the script ran, but its value cannot be written as JSON; return plain data" },
        };
      }
      if (page.remainingMs > 0) throw thrown;
      throw new ToolError("timeout", `the script was stopped after ${page.timeoutMs} ms`, {
        reason: "script_timeout",
        hint: "try a longer --timeout",
      });
    }
  });
