// The popup's switches. A switch that an administrator's policy sets cannot be changed.
import { ToolError } from "../calls/errors.ts";

export const switches = { paused: false, readAnyTab: false };

export function refuseIfPaused(): void {
  if (switches.paused) throw new ToolError("permission_denied", "the person has paused all agents in this browser");
}
