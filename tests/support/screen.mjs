// A display of a test's own, for a browser with real windows.
import { spawn } from "node:child_process";
import { once } from "node:events";

/** Only with `managed`, which runs a window manager, can a window be minimised. */
export async function startScreen({ managed = false } = {}) {
  const programs = [];
  /** Resolves to what the program first prints, which it does once it is ready. */
  const start = async (program, flags, env) => {
    const child = spawn(program, flags, { stdio: ["ignore", "pipe", "ignore"], env: { ...process.env, ...env } });
    programs.unshift(child);
    await once(child, "spawn");
    return String(await once(child.stdout, "data")).trim();
  };
  const stop = () => {
    for (const child of programs) child.kill();
  };
  try {
    const display = `:${await start("Xvfb", ["-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp"])}`;
    if (managed) await start("openbox", ["--sm-disable", "--startup", "echo ready"], { DISPLAY: display });
    return { display, stop };
  } catch (error) {
    stop();
    throw error;
  }
}
