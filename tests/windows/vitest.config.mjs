// These need the cross-build and Wine, so only `make test-windows` runs them.
import shared from "../../vitest.config.mjs";

const { projects: _, ...settings } = shared.test;

export default { test: { ...settings, include: ["tests/windows/*.test.mjs"] } };
