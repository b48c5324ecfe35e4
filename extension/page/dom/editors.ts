// Code editors that draw their text in one place and take keys in another, which no standard ties together.
const EDITORS = [
  { root: "monaco-editor", line: ".view-line", input: ".native-edit-context, textarea.inputarea" },
  { root: "CodeMirror", line: ".CodeMirror-line", input: "textarea, [contenteditable=true]" },
  { root: "ace_editor", line: ".ace_line", input: "textarea" },
];
const ROOTS = EDITORS.map(({ root }) => `.${root}`).join();

const kindOf = (element: Element) => EDITORS.find(({ root }) => element.classList.contains(root));

export const editorAround = (element: Element) => element.closest(ROOTS);

export function editorInput(element: Element): HTMLElement | null {
  const kind = element.localName === "div" || element.localName === "pre" ? kindOf(element) : undefined;
  return kind ? element.querySelector<HTMLElement>(kind.input) : null;
}

/** The lines that the editor has drawn, which in a long file are those near the viewport. */
export function editorText(root: Element): string {
  return [...root.querySelectorAll(kindOf(root)?.line ?? ":not(*)")]
    .map((line) => ({ top: line.getBoundingClientRect().top, text: line.textContent ?? "" }))
    .sort((a, b) => a.top - b.top)
    .map(({ text }) => text.replaceAll("\u00a0", " ").replaceAll("\u200b", ""))
    .join("\n");
}

export const isCodeEditor = (element: Element) => element.matches(".cm-content") || editorInput(element) !== null;
