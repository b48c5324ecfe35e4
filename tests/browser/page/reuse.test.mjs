// A reading of a long page reuses the blocks that have not changed. One with --selector never does.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { useAgent } from "./support/agent.mjs";
import { changingPage } from "./support/changing_page.mjs";

const agent = useAgent();
const PAGE_SCRIPT = readFileSync(new URL("../../../build/extension/page.js", import.meta.url), "utf8");

/** Runs in the page, beside a copy of the page script, so that a step costs no command. */
async function readAfterEachChange(steps) {
  const { getComputedStyle } = window;
  let styles = 0;
  // A reading looks at the `display` of each element that it does not reuse.
  const counting = {
    get(style, name) {
      if (name === "display") styles++;
      return typeof style[name] === "function" ? style[name].bind(style) : style[name];
    },
  };
  window.getComputedStyle = (...args) => new Proxy(getComputedStyle(...args), counting);
  const read = async (within) => {
    styles = 0;
    const { value } = await window[Symbol.for("bsk")].run("s", "snapshot", [{ nextRef: 1, within }]);
    return { text: value.text, styles };
  };
  await read();
  const shares = [];
  for (const made = []; made.length < steps; ) {
    made.push(window.change());
    const [reused, fresh] = [await read(), await read({ selector: "html" })];
    if (reused.text !== fresh.text) return { made: made.join(" "), reused: reused.text, fresh: fresh.text };
    shares.push(reused.styles / fresh.styles);
  }
  return { usualShare: shares.sort((a, b) => a - b)[steps >> 1] };
}

test.for([1, 2])("after each random change, a reading equals a fresh one (seed %i)", async (seed) => {
  await agent.open(`${changingPage(seed)}<script>${PAGE_SCRIPT.replaceAll("</", "<\\/")}</script>`);
  const { value } = await agent.run("evaluate", `(${readAfterEachChange})(80)`, "--timeout", "100s");
  expect(value.reused, value.made).toBe(value.fresh);
  expect(value.usualShare).toBeLessThan(0.5);
});

const unindented = async (...flags) => (await agent.lines(...flags)).map((line) => line.trim()).join("\n");

test("a frame's changes, the pointer, a new listener and the window's width all show", async () => {
  const frame = agent.site.page(changingPage(5, "framed"));
  await agent.open(`${changingPage(4)}<iframe src="${frame}" height=600></iframe>
    <style>#s1 h2:not(:hover) a { visibility: hidden } @media (max-width: 700px) { #s2 li { visibility: hidden } }</style>`);
  const expectFresh = async () => {
    const whole = await unindented();
    expect(whole).toBe(
      `${await unindented("--selector", "#page")}\niframe\n${await unindented("--selector", "#framed")}`,
    );
    return whole;
  };
  let before = await expectFresh();
  for (const command of [
    ["hover", "#page #s1 h2"],
    ["evaluate", "t3.addEventListener('click', () => log.push(1))"],
    ["emulate", "--width", 690, "--height", 600],
    ["evaluate", "for (let n = 0; n < 12; n++) frames[0].change()"],
    ["evaluate", "for (let n = 0; n < 12; n++) change(), frames[0].change()"],
  ]) {
    await agent.run(...command);
    const after = await expectFresh();
    expect(after !== before, `${command} changed the page`).toBe(true);
    before = after;
  }
});

test("a long page's overview has all that is in view, wherever its markup stands", async () => {
  const far = "<div><b>1</b><b>2</b><b>3</b><b>4</b><b>5</b><p style='position: fixed; top: 0'>Pinned</div>";
  await agent.open(`${changingPage(6)}<p>${"Filling words. ".repeat(2000)}</p>${far}`);
  await agent.run("evaluate", "s20.scrollIntoView()");
  const inView = (await agent.snapshot("--viewport")).split("\n").slice(5).join("\n");
  expect(inView).toMatch(/Part 20.*Pinned/s);
  expect((await agent.print(["snapshot"])).stdout).toContain(`in view:\n${inView}\noutline`);
});
