import { once } from "node:events";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import net from "node:net";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { servePages } from "../../support/pages.mjs";
import { IS_FIREFOX, isRunning, needsChromium, Rig, ROOT, until } from "../../support/rig.mjs";

async function withDaemon(flags) {
  const rig = Rig.forTest();
  await rig.startDaemon(flags);
  return rig;
}

test("a launched browser outlives a restart, and leaves nothing when stopped", async () => {
  const rig = await withDaemon();
  const { pid, profile, instance_id } = await rig.launchBrowser({ label: "a/b c" });
  expect(statSync(path.join(profile, "../extension/config.json")).mode & 0o77).toBe(0);
  // Firefox has preferences for this, which its own tests check.
  if (!IS_FIREFOX) expect(readFileSync(`/proc/${pid}/cmdline`, "utf8")).toContain("--disable-background-networking");
  expect((await rig.error(["browser", "launch", "--label", "a/b c"])).message).toContain("running already");

  await rig.restartDaemon();
  expect(await rig.ok(["evaluate", "6 * 7"])).toBe("42");
  expect(await rig.ok(["status"])).toMatch(new RegExp(`${instance_id} +a/b c .* encrypted`));
  expect(await rig.ok(["status", "--prometheus"])).toContain(
    `bsk_worker_sessions{browser="${instance_id}",label="a/b c"} 1`,
  );

  expect(await rig.ok(["browser", "stop", "a/b c"])).toBe("stopped a/b c");
  expect([isRunning(pid), existsSync(profile)]).toEqual([false, false]);
  expect((await rig.json(["token", "list"])).browsers).toEqual([]);
});

test("a named profile keeps its cookies", async () => {
  const rig = await withDaemon();
  const pages = await servePages({ "/": "<p>Shop</p>" });
  const visit = async (script) => {
    await rig.launchBrowser({ flags: ["--profile", "work"], args: ["--password-store=basic"] });
    await rig.ok(["navigate", pages.origin]);
    const value = await rig.ok(["evaluate", script]);
    await rig.ok(["browser", "stop", "--all"]);
    return value;
  };
  await visit("document.cookie = 'user=ann; max-age=600'");
  expect(await visit("document.cookie")).toBe("user=ann");
});

test("a headless browser keeps no history, unless its profile has a name", async () => {
  needsChromium("Preferences file");
  const rig = await withDaemon();
  const settingOf = async (label, flags) => {
    const { profile } = await rig.launchBrowser({ label, flags, args: ["--password-store=basic"] });
    const file = path.join(profile, "Default/Preferences");
    const read = () => JSON.parse(readFileSync(file, "utf8")).history?.saving_disabled;
    if (!flags.length) return read();
    // The browser writes the file as it ends.
    await rig.ok(["browser", "stop", label]);
    return read();
  };
  expect([await settingOf("plain", []), await settingOf("named", ["--profile", "work"])]).toEqual([true, undefined]);
});

test("a temporary profile lets no script connect ahead to a host outside a token's domains", async () => {
  needsChromium("profile that connects ahead");
  const rig = await withDaemon();
  const pages = await servePages({ "/": "<p>Shop</p>" });
  const limited = rig.remote(
    await rig.ok(["token", "create", "shop", "--restrict", "read,write,admin,meta", "--domain", "127.0.0.1"]),
  );
  const connectionsFrom = async (label, flags) => {
    const heard = [];
    const outside = net.createServer((socket) => heard.push(socket.destroy()));
    await once(outside.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => outside.close());
    await rig.launchBrowser({ label, flags, args: ["--password-store=basic"] });
    const session = await rig.ok([...limited, "session", "start", "--browser", label]);
    const hint = `<link rel=preconnect href=http://localhost:${outside.address().port}>`;
    await rig.ok([...limited, "navigate", pages.origin, "--session", session]);
    await rig.ok([...limited, "evaluate", `document.head.innerHTML = "${hint}"`, "--session", session]);
    return heard;
  };
  const temporary = await connectionsFrom("plain", []);
  // That the hint works, and has had the time to, is seen in a profile whose settings are its owner's.
  const named = await connectionsFrom("named", ["--profile", "work"]);
  await expect.poll(() => named.length).toBeGreaterThan(0);
  expect(temporary).toEqual([]);
});

test("a browser whose monitor was killed can still be stopped", async () => {
  const rig = await withDaemon();
  const { pid, keeper_pid, profile } = await rig.launchBrowser();
  process.kill(keeper_pid, "SIGKILL");
  await until("the monitor dies", () => !isRunning(keeper_pid));
  await rig.ok(["browser", "stop", "main"]);
  expect([isRunning(pid), existsSync(profile)]).toEqual([false, false]);
});

test("a browser that ignores --load-extension, as Google Chrome does, gets the extension all the same", async () => {
  needsChromium("--load-extension");
  const rig = await withDaemon();
  const chrome = path.join(rig.home, "google-chrome");
  const dropFlag = 'for word; do shift; case $word in --load-extension*) ;; *) set -- "$@" "$word";; esac; done';
  writeFileSync(chrome, `#!/bin/sh\n${dropFlag}\nexec "${rig.env.BSK_BROWSER || "chromium"}" "$@"\n`, { mode: 0o700 });
  await rig.launchBrowser({ env: { BSK_BROWSER: chrome } });
  expect(await rig.ok(["evaluate", "1 + 1"])).toBe("2");
});

test("a browser joins a remote gateway with an extension token, and a wrong one is named", async () => {
  const [gateway, desk] = [await withDaemon(), Rig.forTest()];
  const token = await gateway.ok(["token", "create", "desks", "--role", "extension"]);
  const flags = (value) => ["--host", `127.0.0.1:${gateway.port}`, "--extension-token", value];
  expect(
    (await desk.error(["browser", "launch", "--headless", ...flags("a-token-that-nobody-made")])).message,
  ).toContain("bad_token");
  const { keeper_pid } = await desk.launchBrowser({ label: "desk", flags: flags(token) });
  expect((await gateway.json(["browsers"])).map(({ label }) => label)).toEqual(["desk"]);
  expect(readFileSync(`/proc/${keeper_pid}/cmdline`, "utf8")).not.toContain(token);
});

test("the demo fills in and submits its page", async () => {
  const rig = await withDaemon();
  const options = { program: path.join(ROOT, "scripts/demo.sh"), env: { DISPLAY: "", WAYLAND_DISPLAY: "" } };
  rig.env.BSK_BIN_DIR = process.env.BSK_BIN_DIR ?? "";
  expect(await rig.ok([], options)).toContain("Ordered Sencha for Ada, gift-wrapped.");
});
