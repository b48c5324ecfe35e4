import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { servePages } from "../../support/pages.mjs";
import { Rig } from "../../support/rig.mjs";

// Several chunks and a bit, with no two alike.
const BYTES = createHash("shake256", { outputLength: 1_300_001 }).update("bsk").digest();
const PAGE = `<input type="file" multiple><input id="note"><a href="/data.bin" download>Get</a><p style="height:3000px">Long</p>`;
const DIGESTS = `Promise.all([...document.querySelector("input").files].map(async (file) =>
  [file.name, new Uint8Array(await crypto.subtle.digest("SHA-256", await file.arrayBuffer())).join()]))`;

const rig = Rig.forSuite({ browser: true });
const inHome = (name) => path.join(rig.home, name);
const digest = (bytes) => createHash("sha256").update(bytes).digest().join();

beforeAll(async () => {
  const pages = await servePages({ "/": PAGE, "/data.bin": BYTES });
  await rig.ok(["navigate", pages.origin.replace("http://", "")]);
});

test("uploads arrive whole, an empty file too", async () => {
  writeFileSync(inHome("dätä.bin"), BYTES);
  writeFileSync(inHome("empty.txt"), "");
  expect(await rig.ok(["upload", "[type=file]", "--file", "dätä.bin", "--file", "empty.txt"])).toMatch(
    /files=dätä.bin, empty.txt$/,
  );
  expect((await rig.json(["evaluate", DIGESTS])).value).toEqual([
    ["dätä.bin", digest(BYTES)],
    ["empty.txt", digest("")],
  ]);
});

test("a download arrives whole", async () => {
  expect(await rig.ok(["download", "a", "--out", "got.bin"])).toBe("got.bin");
  expect(digest(readFileSync(inHome("got.bin")))).toBe(digest(BYTES));
});

test("pictures and PDFs are saved", async () => {
  const heightOf = (file) => readFileSync(path.resolve(rig.home, file)).readUInt32BE(20);
  expect(heightOf(await rig.ok(["screenshot"], { env: { TMPDIR: rig.home } }))).toBeLessThan(3000);
  expect(heightOf(await rig.ok(["screenshot", "--full-page", "--out", "whole.png"]))).toBeGreaterThan(3000);
  expect(readFileSync(inHome(await rig.ok(["pdf", "--out", "page.pdf"])), "latin1")).toMatch(/^%PDF-.*%%EOF\s*$/s);
});

test("a value file is read as an editor saves it", async () => {
  writeFileSync(inHome("value.txt"), "\ufeffpäss wörd \r\n");
  await rig.ok(["fill", "#note", "--value-file", "value.txt"]);
  expect((await rig.json(["evaluate", "note.value"])).value).toBe("päss wörd ");
});

test.each(["record stop", "Ctrl-C"])("%s ends a recording and saves it", async (how) => {
  const pages = await servePages({ "/": "<button>Go</button>" });
  const { child, output, done } = rig.start(["record", "start", "--url", pages.origin, "--output", how]);
  await expect.poll(() => output.stdout).toContain("recording on tab=");
  if (how === "Ctrl-C") child.kill("SIGINT");
  else expect((await rig.json(["record", "stop", "--output", how])).window_closed).toBe(true);
  expect(await done).toMatchObject({ code: 0 });
  expect(JSON.parse(readFileSync(inHome(`${how}/trace.json`)))).toMatchObject({ version: 3, stopped_by: "cli_stop" });
  expect(await rig.json(["session", "list"])).toHaveLength(1);
});
