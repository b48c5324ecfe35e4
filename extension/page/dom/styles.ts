// A computed style stays up to date by itself, and making one takes longer than reading it. So each is made once.
const made = {
  "": new WeakMap<Element, CSSStyleDeclaration>(),
  "::before": new WeakMap<Element, CSSStyleDeclaration>(),
  "::after": new WeakMap<Element, CSSStyleDeclaration>(),
};

export function styleOf(element: Element, pseudo: keyof typeof made = ""): CSSStyleDeclaration {
  const styles = made[pseudo];
  let style = styles.get(element);
  if (!style) {
    style = getComputedStyle(element, pseudo);
    styles.set(element, style);
  }
  return style;
}
