// Elements with a pointer listener of their own. Script cannot see listeners, so the service worker reports them.
const listening = new WeakSet<Element>();

export function markListening(...nodes: Node[]): void {
  for (const node of nodes) if (node instanceof Element) listening.add(node);
}

export const isListening = (element: Element) => listening.has(element);
