import { appendFileSync, mkdirSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { Rig } from "../../support/rig.mjs";

function withLogs(files) {
  const rig = Rig.forTest();
  const folder = path.join(rig.home, "gateway/logs");
  mkdirSync(folder, { recursive: true });
  const append = (name, text) => appendFileSync(path.join(folder, name), text);
  for (const [name, text] of Object.entries(files)) append(name, text);
  return { rig, append };
}

test("logs prints the latest lines across days and parts", async () => {
  const { rig } = withLogs({
    "daemon.log.2030-01-01.11": "a\nb\n",
    "daemon.log.2030-01-02": "c\n",
    "daemon.log.2030-01-02.9": "d\n",
    "daemon.log.2030-01-02.10": "e\x1b\n",
  });
  expect(await rig.ok(["logs", "-n", "4"])).toBe("b\nc\nd\ne\\u001b");
});

test("logs --follow goes on into the next file", async () => {
  const { rig, append } = withLogs({ "daemon.log.2030-01-01": "a\nb\nhal" });
  const { child, output, done } = rig.start(["logs", "-f", "-n", "1"]);
  await expect.poll(() => output.stdout).toBe("b\n");
  append("daemon.log.2030-01-01", "f\n");
  append("daemon.log.2030-01-01.1", "c\nd\n");
  await expect.poll(() => output.stdout).toBe("b\nhalf\nc\nd\n");
  child.kill("SIGINT");
  expect((await done).code).toBe(0);
});

test("audit filters its records, and warns of a damaged line", async () => {
  const time = new Date().toISOString();
  const records = [
    { time: "2001-01-01T00:00:00.000Z", agent: "ann", method: "tool.click", outcome: "ok", label: "work" },
    { time, agent: "bob", method: "tool.fill", outcome: "timeout", origin: "https://shop.test" },
    { time, agent: "ann", method: "tool.fill", outcome: "ok", browser: "work" },
  ];
  const { rig } = withLogs({
    "audit.log.2030-01-01": `{"cut\n${records.map((r) => `${JSON.stringify(r)}\n`).join("")}`,
  });
  const [first, second, third] = records;
  expect(await rig.json(["audit", "--agent", "ann", "--since", "1d"])).toEqual([third]);
  expect(await rig.json(["audit", "--browser", "work"])).toEqual([first, third]);
  expect(await rig.json(["audit", "--method", "click", "-n", "1"])).toEqual([first]);
  expect(await rig.json(["audit", "--origin", "shop"])).toEqual([second]);
  expect(await rig.json(["audit", "--failed"])).toEqual([second]);
  expect((await rig.bsk(["audit"])).stderr).toContain("damaged");
});
