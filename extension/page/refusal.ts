import type { Reason } from "./types.ts";

/** Why the page cannot do what was asked. The message continues a sentence that begins with the target's name. */
export class Refusal extends Error {
  constructor(
    readonly reason: Reason,
    detail: string,
  ) {
    super(detail);
  }
}
