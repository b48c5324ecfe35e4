// The page's local and session storage.
import { shownIfHarmless } from "../../shared/secrets.ts";

function itemsOf(storage: Storage): Record<string, string> {
  const keys = Array.from({ length: storage.length }, (_, at) => storage.key(at) ?? "").sort();
  return Object.fromEntries(keys.map((key) => [key, shownIfHarmless(key, storage.getItem(key) ?? "")]));
}

/** Stores `item` first, if there is one. The browser refuses a page that has no origin, and a full storage. */
export function storage(item?: { key: string; value: string }): { stored: object } | { failure: string } {
  try {
    if (item) localStorage.setItem(item.key, item.value);
    return { stored: { localStorage: itemsOf(localStorage), sessionStorage: itemsOf(sessionStorage) } };
  } catch (thrown) {
    if (thrown instanceof DOMException) return { failure: thrown.name };
    throw thrown;
  }
}
