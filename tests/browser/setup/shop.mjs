// A small shop, on which the skill's commands work as they stand.
import { servePages } from "../../support/pages.mjs";

const SHOP = `<!doctype html><title>Tea shop</title>
<form onsubmit="event.preventDefault(); found.hidden = false; console.log('searched for', q.value)">
  <input id="q" aria-label="Search"><button>Find</button></form>
<main>
  <button id="found" hidden onclick="order.hidden = false">Sencha</button>
  <div id="order" hidden>
    <select id="size" aria-label="Size"><option>Small<option>Large</select>
    <label><input id="wrap" type="checkbox">Gift wrap</label>
    <button onclick="done.hidden = false; total.append(size.value, wrap.checked ? ', wrapped' : '', ': 7')">Order</button>
  </div>
  <div id="done" hidden><h1>Order placed</h1><p id="total">Total for </p>
    <a id="receipt" href="/receipt" download>Receipt</a>
    <input type="file" aria-label="Photo" onchange="console.log('was given', files[0].name)">
    <button>Sign out</button></div>
</main>`;

export const serveShop = () => servePages({ "/": SHOP, "/receipt": "one Sencha" });
