import { writeFileSync } from "node:fs";
import path from "node:path";
import { IS_FIREFOX, Rig } from "../../../support/rig.mjs";
import { startScreen } from "../../../support/screen.mjs";
import { debuggingPortOf } from "./devtools.mjs";

/** A program for BSK_BROWSER that loads one more extension beside bsk's. */
function browserWith(extension, folder) {
  const program = path.join(folder, "chromium-with-extension");
  const script = `#!/bin/sh
for flag; do shift; case $flag in --load-extension=*) flag="$flag,${extension}";; esac; set -- "$@" "$flag"; done
exec "${process.env.BSK_BROWSER || "chromium"}" "$@"`;
  writeFileSync(program, script, { mode: 0o700 });
  return program;
}

/** A gateway and a browser that a second debugger can reach. `headed` gives it a display of its own. */
export async function startBrowser({ headed = false, otherExtension } = {}) {
  const rig = new Rig();
  // Downloads go under the home folder.
  const env = {
    HOME: rig.home,
    ...(otherExtension && !IS_FIREFOX && { BSK_BROWSER: browserWith(otherExtension, rig.home) }),
  };
  const screen = headed ? await startScreen({ managed: true }) : undefined;
  if (screen) env.DISPLAY = screen.display;
  const close = () => rig.close().finally(() => screen?.stop());
  try {
    await rig.startDaemon();
    const { profile, pid } = await rig.launchBrowser({ headless: !headed, args: ["--remote-debugging-port=0"], env });
    return {
      pid,
      bsk: (args, options) => rig.bsk(args, options),
      startSession: () => rig.ok(["session", "start"]),
      get debuggingPort() {
        return debuggingPortOf(profile, rig.home);
      },
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
