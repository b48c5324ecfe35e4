export const WATCHDOG_PORT = "watchdog";
export const PANEL_PORT = "panel";
