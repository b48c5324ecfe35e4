import type messages from "../static/_locales/en/messages.json";

export type MessageName = keyof typeof messages;

// The badge asks for the same one during every call.
const plain = new Map<MessageName, string>();

/** A message in the person's language. */
export function words(name: MessageName, ...inserts: string[]): string {
  if (inserts.length) return chrome.i18n.getMessage(name, inserts);
  const text = plain.get(name) ?? chrome.i18n.getMessage(name);
  plain.set(name, text);
  return text;
}
