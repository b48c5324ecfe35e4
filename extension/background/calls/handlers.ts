import { windowHandlers } from "../sessions/tab_commands.ts";
import { pageHandlers } from "../tools/index.ts";
import type { Handlers } from "./call.ts";

export const handlers: Handlers = { ...pageHandlers, ...windowHandlers };
