import { editor } from "monaco-editor/editor/editor.api.js";

const holder = document.querySelector("#app");
holder.style.height = "200px";
window.editor = editor.create(holder, { value: "first()\n  second()", ariaLabel: "Source" });
