import "@shoelace-style/shoelace/dist/themes/light.css";
import "@shoelace-style/shoelace/dist/components/button/button.js";
import "@shoelace-style/shoelace/dist/components/checkbox/checkbox.js";
import "@shoelace-style/shoelace/dist/components/dialog/dialog.js";
import "@shoelace-style/shoelace/dist/components/input/input.js";
import "@shoelace-style/shoelace/dist/components/option/option.js";
import "@shoelace-style/shoelace/dist/components/select/select.js";
import "@shoelace-style/shoelace/dist/components/switch/switch.js";

document.querySelector("#app").innerHTML = `<form>
  <sl-input name="town" label="Town"></sl-input>
  <sl-select name="crop" label="Crop"><sl-option value="kale">Kale</sl-option><sl-option value="peas">Peas</sl-option></sl-select>
  <sl-checkbox name="gift">Gift</sl-checkbox><sl-switch name="fast">Fast</sl-switch>
  <sl-button type="submit">Send</sl-button></form>
  <sl-dialog label="Sent">Thank you</sl-dialog>`;
document.querySelector("form").addEventListener("submit", (event) => {
  event.preventDefault();
  window.log.push(Object.fromEntries(new FormData(event.target)));
  document.querySelector("sl-dialog").show();
});
