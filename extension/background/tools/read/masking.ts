// Keeps credentials out of what `network` prints. It goes by the names of headers and fields.
import { isSecretName as isSecret, MASK } from "../../../shared/secrets.ts";

const QUERY_FIELD = /(^|[?&#;])([^=&#?;\s]{1,100})=([^&#\s]*)/g;
const JSON_FIELD = /"([^"\\]{1,100})"(\s*:\s*)("(?:[^"\\]|\\.)*(?:"|$)|-?\d+)/g;
const MULTIPART_FIELD = /(; name="([^"]{1,100})"\r\n\r\n)[^\r]*/g;

const maskQuery = (text: string) =>
  text.replace(QUERY_FIELD, (whole, lead, name) => (isSecret(name) ? `${lead}${name}=${MASK}` : whole));

export function maskUrl(url: string): string {
  return maskQuery(url.replace(/^(\w+:\/\/)[^/@]*@/, `$1${MASK}@`));
}

export function maskHeaders(headers: Record<string, string> = {}): Record<string, string> {
  const isAbout = (name: string) => /^(access-control-|www-authenticate$)/i.test(name);
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name, isSecret(name) && !isAbout(name) ? MASK : maskUrl(value)]),
  );
}

export function maskBody(body: string): string {
  if (/^[^\s"{<]*$/.test(body)) return maskQuery(body);
  return body
    .replace(JSON_FIELD, (whole, name, colon) => (isSecret(name) ? `"${name}"${colon}"${MASK}"` : whole))
    .replace(MULTIPART_FIELD, (whole, head, name) => (isSecret(name) ? head + MASK : whole));
}
