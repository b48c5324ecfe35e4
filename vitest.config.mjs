import { defineConfig } from "vitest/config";

const LIMIT_MS = 120_000;

const project = (name) => ({ extends: true, test: { name, include: [`tests/${name}/**/*.test.{ts,mjs}`] } });

export default defineConfig({
  test: {
    // Most files start a gateway and a browser, so one at a time is as much as a small machine can take.
    fileParallelism: false,
    // CI shares its machine. Elsewhere there is no second try, so that a race shows.
    retry: process.env.CI ? 1 : 0,
    testTimeout: LIMIT_MS,
    hookTimeout: LIMIT_MS,
    expect: { poll: { timeout: 20_000, interval: 50 } },
    projects: ["extension", "process", "browser"].map(project),
  },
});
