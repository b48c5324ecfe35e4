export const DEFAULT_PORT = 52800;

/** Turns `host`, `host:port` or a WebSocket URL into the URL to connect to. Gives undefined for anything else. */
export function gatewayUrl(typed: string): string | undefined {
  const parts = /^(?:(wss?):\/\/)?([^\s/?#@\\]+)(\/[^\s?#]*)?$/i.exec(typed.trim());
  if (!parts) return undefined;
  const [, scheme = "ws", authority = "", path = ""] = parts;
  const isBareIpv6 = /^[\da-f]*:[\da-f]*:[\da-f:.]*$/i.test(authority);
  const host = isBareIpv6 ? `[${authority}]` : authority;
  // A wss: address is a reverse proxy's, which has the usual port.
  const port = /:\d+$/.test(host) || scheme.toLowerCase() === "wss" ? "" : `:${DEFAULT_PORT}`;
  try {
    const url = new URL(`${scheme}://${host}${port}${path}`);
    return url.port === "0" ? undefined : url.href;
  } catch {
    return undefined;
  }
}
