// What each tab is made to look like. It is kept with the session, because it ends with the debugger's attachment.
import { type Session, sessionState } from "../sessions/session.ts";
import type { Connection } from "./connection.ts";

export interface Overrides {
  width?: number;
  height?: number;
  device_scale_factor?: number;
  mobile?: boolean;
  touch?: boolean;
  max_touch_points?: number;
  user_agent?: string;
  accept_language?: string;
  user_agent_metadata?: {
    brands?: { brand: string; version: string }[];
    full_version?: string;
    platform?: string;
    platform_version?: string;
    architecture?: string;
    model?: string;
    mobile?: boolean;
  };
}

const byTab = sessionState<Record<number, Overrides | undefined>>("emulation", () => ({}));

export const emulationOf = (session: Session, tabId: number) => byTab.get(session)[tabId];

export function keepEmulation(session: Session, tabId: number, overrides: Overrides | undefined): void {
  byTab.set(session, { ...byTab.get(session), [tabId]: overrides });
}

/** Whatever `overrides` lacks is set back to the browser's own. */
export async function applyEmulation(connection: Connection, overrides: Overrides): Promise<void> {
  const { width, height, max_touch_points: maxTouchPoints, user_agent_metadata: hints } = overrides;
  const userAgentMetadata = hints && {
    brands: hints.brands,
    fullVersion: hints.full_version,
    platform: hints.platform ?? "",
    platformVersion: hints.platform_version ?? "",
    architecture: hints.architecture ?? "",
    model: hints.model ?? "",
    mobile: hints.mobile ?? false,
  };
  const metrics = { deviceScaleFactor: overrides.device_scale_factor ?? 0, mobile: overrides.mobile ?? false };
  await Promise.all([
    width && height
      ? connection.send("Emulation.setDeviceMetricsOverride", { width, height, ...metrics })
      : connection.send("Emulation.clearDeviceMetricsOverride"),
    connection.send("Emulation.setTouchEmulationEnabled", {
      enabled: overrides.touch ?? maxTouchPoints !== undefined,
      maxTouchPoints,
    }),
    connection.send("Emulation.setUserAgentOverride", {
      userAgent: overrides.user_agent ?? "",
      acceptLanguage: overrides.accept_language,
      userAgentMetadata,
    }),
  ]);
}
