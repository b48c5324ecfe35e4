// Which fields' values are kept from the agent. A password always is; for a paired agent, so is what only looks secret.
import { looksSecret } from "../../shared/secrets.ts";
import { labelsOf } from "../dom/tree.ts";
import { isSecret } from "./states.ts";

const NAMING_ATTRIBUTES = ["name", "id", "autocomplete", "aria-label"];
const HOLDS_NO_TEXT = /^(button|checkbox|image|radio|reset|submit|file)$/;

let goesByLooks = false;

export function withholdByLooks(isWanted: boolean): void {
  goesByLooks = isWanted;
}

export function seemsSecret(element: Element): boolean {
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return false;
  if (HOLDS_NO_TEXT.test(element.type)) return false;
  const names = [
    ...NAMING_ATTRIBUTES.map((name) => element.getAttribute(name)),
    ...labelsOf(element).map((label) => label.textContent),
  ];
  return isSecret(element) || looksSecret("", element.value) || names.some((name) => name && looksSecret(name));
}

export const isWithheld = (element: Element) => (goesByLooks ? seemsSecret(element) : isSecret(element));

const holdsToken = (element: Element) =>
  element instanceof HTMLMetaElement && looksSecret(element.name, element.content);

/** Takes what is withheld out of `copy`, a deep copy of `root`. Frameworks mirror what is typed into the markup. */
export function removeWithheld(root: Element, copy: Element): void {
  const HOLDERS = "input, textarea, meta";
  const holdersIn = (element: Element) =>
    element.matches(HOLDERS) ? [element] : [...element.querySelectorAll(HOLDERS)];
  const copies = holdersIn(copy);
  for (const [at, holder] of holdersIn(root).entries()) {
    if (goesByLooks && holdsToken(holder)) copies[at]?.removeAttribute("content");
    if (!isWithheld(holder)) continue;
    copies[at]?.removeAttribute("value");
    copies[at]?.replaceChildren();
  }
}
