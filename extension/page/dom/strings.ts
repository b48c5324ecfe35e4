/** One line, with runs of white space and control characters as single spaces. */
export function squash(text: string): string {
  return text.replace(/[\s\p{Cc}\u200b]+/gu, " ").trim();
}

export function shorten(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit - 1).trimEnd()}…` : text;
}

export function quote(text: string): string {
  return JSON.stringify(text.toWellFormed());
}

/** The text as it is drawn: without what is hidden, and with a line for each block. */
export function drawnText(element: Element): string {
  // biome-ignore lint/performance/useDomNodeTextContent: textContent has hidden text and no line breaks
  return (element as HTMLElement).innerText ?? "";
}
