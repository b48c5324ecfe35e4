// What looks like a credential, by its name or by its shape.
export const MASK = "•••";

const SECRET_NAME =
  /auth(?!or)|authori[sz]|cookie|passw|passphrase|^pass$|pwd|secret|token|api[-_]?key|access[-_]?key|private[-_]?key|credential|session|signature|csrf|xsrf|jwt|^(?:key|sig|sid|otp|pin|cvv|cvc)$/i;
const SECRET_WORD =
  /\b(?:key|pass|passcode|sid|sess|bearer|t?otp|mfa|pin|cvv|cvc|csc|ssn|iban|nonce|(?:card|cc) ?(?:number|num|no)|credit ?card|(?:one time|security|recovery|verification) code)\b|sessid/i;
/** Signed tokens, private keys, and the prefixes that services give their keys. */
const SECRET_SHAPE =
  /\beyJ[\w-]{8,}\.[\w-]{8,}|PRIVATE KEY-----|\bBearer \S{8}|\b(?:[sr]k[-_]|gh[opsru]_|github_pat_|glpat-|xox[a-z]-|[bg]sk_|AKIA|AIza)[\w-]{12}/;
const LONG_RANDOM_RUN = /(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{24}/i;
const FIELD_NAME = /([\w.-]{1,100})(?:\\*"\s*:|=|%22%3A)/g;
const MAX_STORED_CHARS = 2000;

/** For a header, or a field of a request. */
export const isSecretName = (name: string) => SECRET_NAME.test(name);

/** For a form's field, a cookie or a stored item. These names are often several words, as in `userPin` or `card[cvc]`. */
export function looksSecret(name: string, value = ""): boolean {
  const words = name.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[^a-z]+/gi, " ");
  return isSecretName(name) || SECRET_WORD.test(words) || SECRET_SHAPE.test(value);
}

/** A site's stored value may hold fields of its own, and a long run of letters and digits in it is taken for a key. */
export function shownIfHarmless(name: string, whole: string): string {
  const value = whole.slice(0, MAX_STORED_CHARS);
  const holdsSecretField = value.matchAll(FIELD_NAME).some(([, field = ""]) => looksSecret(field));
  if (value && (looksSecret(name, value) || LONG_RANDOM_RUN.test(value) || holdsSecretField)) return MASK;
  return value === whole ? value : `${value}…`;
}
