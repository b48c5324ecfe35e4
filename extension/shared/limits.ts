/** What a caller's token or grant allows, as the worker sends it. */
export interface Limits {
  /** The worker enforces these. */
  scopes: string[];
  /** Each is `host`, `*.host`, a dotted IPv4 address or `[ipv6]`. None means any. */
  domains: string[];
  /** The call came through a tunnel. */
  public_only: boolean;
}
