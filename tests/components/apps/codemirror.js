import { basicSetup, EditorView } from "codemirror";

const doc = Array.from({ length: 2000 }, (_, line) => `  step(${line});`).join("\n");
const extensions = [basicSetup, EditorView.theme({ "&": { height: "200px" } })];
window.editor = new EditorView({ doc, extensions, parent: document.querySelector("#app") });
