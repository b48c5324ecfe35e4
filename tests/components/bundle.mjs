// Builds a small app around real components from npm, which are installed on first use.
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import path from "node:path";
import { build } from "esbuild";

const here = import.meta.dirname;
const changedAt = (file) => statSync(path.join(here, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

export function installComponents() {
  if (changedAt("node_modules/.package-lock.json") >= changedAt("package-lock.json")) return;
  execFileSync("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: here });
}

export async function bundle(app) {
  const { outputFiles } = await build({
    entryPoints: [path.join(here, "apps", app)],
    outdir: here,
    write: false,
    bundle: true,
    jsx: "automatic",
    loader: { ".ttf": "dataurl" },
  });
  const ending = (suffix) => outputFiles.find((file) => file.path.endsWith(suffix))?.text ?? "";
  return { script: ending(".js"), style: ending(".css") };
}
