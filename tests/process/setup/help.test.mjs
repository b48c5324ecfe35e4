import { spawn } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { BIN_DIR, until } from "../../support/rig.mjs";
import { User } from "../../support/user.mjs";

const SHELLS = {
  bash: ["bash --norc", "source <(bsk completions bash)"],
  zsh: ["zsh -f", "autoload -U compinit && compinit -u && source <(bsk completions zsh)"],
  fish: ["fish --no-config", "bsk completions fish | source"],
};

test.for(Object.keys(SHELLS))("Tab completes commands, options, values and files in %s", async (name) => {
  const user = User.forTest();
  user.write("report.pdf", "");
  // This `bsk` completes as the real one does, and otherwise writes down what it was given.
  user.write("bin/bsk", `#!/bin/sh\n[ "$1" != completions ] || exec ${BIN_DIR}/bsk "$@"\necho "$*" >>~/given\n`, 0o755);
  user.write("given", "");
  const [program, setUp] = SHELLS[name];
  const env = { ...user.env, PATH: `${user.path("bin")}:${user.env.PATH}` };
  const shell = spawn("script", ["-qc", program, "/dev/null"], { env, cwd: user.folder });
  onTestFinished(() => void shell.kill("SIGKILL"));
  shell.stdout.resume();

  const lines = [
    [`${setUp}; bsk ready`, "ready"],
    ["bsk snaps\t--inter\t", "snapshot --interactive"],
    ["bsk --json tab bor\t7", "--json tab borrow 7"],
    ["bsk navigate a --wait-until netw\t", "navigate a --wait-until networkidle"],
    ["bsk click --button=mi\t", "click --button=middle"],
    ["bsk install-skill curs\t", "install-skill cursor"],
    ["bsk upload a --file repo\t", "upload a --file report.pdf"],
  ];
  for (const [at, [typed, meant]] of lines.entries()) {
    shell.stdin.write(`${typed}\n`);
    expect(await until(`${typed} has run`, () => user.read("given").split("\n").slice(0, -1)[at])).toBe(meant);
  }
});

test("the man page renders without a warning, and has every command of the help", async () => {
  const user = User.forTest();
  const file = user.write("bsk.1", await user.ok(["help", "--man"]));
  const page = await user.bsk(["--warnings=w", "-l", file], { program: "man", env: { MANWIDTH: "200" } });
  expect(page).toMatchObject({ code: 0, stderr: "" });
  const examples = [...(await user.ok(["help", "--markdown"])).matchAll(/^bsk .*$/gm)].flat();
  expect(examples.length).toBeGreaterThan(60);
  for (const example of examples) expect(page.stdout).toContain(example);
});

test("a command's help has its example, however it is asked for, and needs no gateway", async () => {
  const user = User.forTest();
  const help = await user.ok(["help", "tab", "select"]);
  expect(help).toContain("Example:\n  bsk tab select 42\n");
  expect(await user.ok(["tab", "select", "-h"])).toBe(help);
  expect(await user.ok(["tab", "select", "--help"], { env: { BSK_HOST: "not a host" } })).toBe(help);
});
