// Everything shown to the person is built here from text nodes, so an agent's or a page's words are never markup.
type Child = Node | string | false | undefined;

export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]>,
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

/** A button that no script can press. */
export function button(label: string, className: string, press: () => void): HTMLButtonElement {
  return element("button", { type: "button", className, onclick: (event) => event.isTrusted && press() }, label);
}
