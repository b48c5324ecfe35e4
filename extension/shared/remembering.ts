const MAX_ENTRIES = 256;
const MAX_KEY_CHARS = 2048;

/** For a pure function that each call runs several times on the same few addresses. */
export function remembering<T>(compute: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    if (known.has(text)) return known.get(text) as T;
    const value = compute(text);
    if (known.size >= MAX_ENTRIES) known.clear();
    if (text.length <= MAX_KEY_CHARS) known.set(text, value);
    return value;
  };
}
