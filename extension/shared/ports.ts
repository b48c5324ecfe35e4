export const WATCHDOG_PORT = "watchdog";
