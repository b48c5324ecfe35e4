import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { BIN_DIR, Rig, ROOT, until } from "../support/rig.mjs";

const UNIT = readFileSync(path.join(ROOT, "scripts/bsk.service"), "utf8").replaceAll("/usr/bin", BIN_DIR);

test("systemd finds nothing wrong with the unit, and rates it as well confined", async () => {
  const rig = Rig.forTest();
  const file = path.join(rig.home, "bsk.service");
  writeFileSync(file, UNIT);
  const analyze = (...args) => rig.bsk([...args, file], { program: "systemd-analyze" });
  const verified = await analyze("verify");
  expect(verified.code, verified.all).toBe(0);
  expect(verified.all).not.toContain("bsk.service");
  const rated = await analyze("security", "--offline=true", "--threshold=20");
  expect(rated.code, rated.all).toBe(0);
});

test("a sysadmin's plain `bsk status` finds the gateway that the unit's command starts", async () => {
  const [service, sysadmin] = [Rig.forTest(), Rig.forTest()];
  const socket = path.join(service.home, "system.sock");
  const [program, ...flags] = UNIT.match(/^ExecStart=(.*)$/m)[1]
    .replace("/run/bsk/daemon.sock", socket)
    .split(" ");
  const { child, output } = service.start([...flags, "--listen=127.0.0.1", "--port=0"], { program });
  await until("the gateway listens", () => output.stderr.includes("listening on"));
  const status = await sysadmin.json(["status"], { env: { BSK_SYSTEM_SOCKET: socket } });
  expect(status).toMatchObject({ pid: child.pid, gateway_mode: true });
});
