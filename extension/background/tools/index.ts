import type { Handlers } from "../calls/call.ts";

export const pageHandlers = {} satisfies Partial<Handlers>;
