import Quill from "quill";
import "quill/dist/quill.snow.css";

window.editor = new Quill("#app", { theme: "snow" });
window.editor.setText("Old first line\nOld second line");
