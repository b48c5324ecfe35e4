import type messages from "../static/_locales/en/messages.json";

export type MessageName = keyof typeof messages;

/** A message in the person's language. */
export function words(name: MessageName, ...inserts: string[]): string {
  return chrome.i18n.getMessage(name, inserts);
}
