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
