// Firefox's names for the ways in which a request fails, in the words that bsk uses for every browser.
import { isCertificateError } from "../certificates.ts";

export const ABORTED = "net::ERR_ABORTED";
export const NO_CREDENTIALS = "net::ERR_INVALID_AUTH_CREDENTIALS";

const NAMES: [RegExp, string][] = [
  [/^NS_(BINDING_(ABORTED|RETARGETED|CANCELLED)|ERROR_(ABORT|NO_CONTENT|WONT_HANDLE|PARSED_DATA))/, "ABORTED"],
  [/UNKNOWN_HOST/, "NAME_NOT_RESOLVED"],
  [/CONNECTION_REFUSED/, "CONNECTION_REFUSED"],
  [/NET_RESET/, "CONNECTION_RESET"],
  [/NET_INTERRUPT|PARTIAL_TRANSFER/, "CONNECTION_CLOSED"],
  [/NET_TIMEOUT/, "TIMED_OUT"],
  [/OFFLINE/, "INTERNET_DISCONNECTED"],
  [/REDIRECT_LOOP/, "TOO_MANY_REDIRECTS"],
  [/PORT_ACCESS_NOT_ALLOWED/, "UNSAFE_PORT"],
  [/FILE_NOT_FOUND/, "FILE_NOT_FOUND"],
  [/NET_EMPTY_RESPONSE/, "EMPTY_RESPONSE"],
  [/NET_ERROR_RESPONSE/, "HTTP_RESPONSE_CODE_FAILURE"],
  [/EXPIRED|NOT_YET_VALID/, "CERT_DATE_INVALID"],
  [/BAD_CERT_DOMAIN/, "CERT_COMMON_NAME_INVALID"],
  [/\b(SEC_ERROR|MOZILLA_PKIX)/, "CERT_AUTHORITY_INVALID"],
  [/\bSSL_ERROR/, "SSL_PROTOCOL_ERROR"],
  [/^NS_ERROR_(FAILURE|DOM_BAD_URI)$/, "FAILED"],
];

export function failureNamed(name: string): string {
  const [, known] = NAMES.find(([pattern]) => pattern.test(name)) ?? [];
  return known ? `net::ERR_${known}` : name;
}

/** For a tab that is known to show the certificate warning, whatever Firefox calls the cause. */
export function certificateFailureNamed(name: string): string {
  const failure = failureNamed(name);
  return isCertificateError(failure) ? failure : "net::ERR_CERT_INVALID";
}
