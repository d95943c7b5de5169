// A managed policy replaces the proxy flags. A wrapper script has the same effect on the test's own browser only.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startApp, startSite, createTempDirectory } from "../support/index.mjs";
import { tlsSkipReason, createTrustingBrowser } from "../support/tls.mjs";

async function startAppWithProfile(t, env) {
  const app = await startApp(t, { env });
  mkdirSync(join(app.dataDir, "profiles", "work"), { recursive: true });
  return app;
}

function startAppWithFlag(t, flag) {
  const wrapper = join(createTempDirectory(), "browser");
  writeFileSync(
    wrapper,
    `#!/bin/sh\nexec '${createTrustingBrowser().HOLDPOINT_BROWSER}' "$@" '${flag}'\n`,
    { mode: 0o755 },
  );
  return startAppWithProfile(t, { HOLDPOINT_BROWSER: wrapper });
}

const overrides = {
  "a direct connection": [
    "--no-proxy-server",
    /http:\/\/http\.holdpoint\.invalid/,
  ],
  "a bypass for loopback": ["--proxy-bypass-list=", /http:\/\/127\.0\.0\.1/],
  "a bypass for names": [
    "--proxy-bypass-list=<-loopback>;*.invalid",
    /holdpoint\.invalid/,
  ],
};

for (const [override, [flag, expectedProbe]] of Object.entries(overrides)) {
  test(
    `with ${override}, a profile's session is refused and a throwaway session works`,
    { skip: tlsSkipReason },
    async (t) => {
      const app = await startAppWithFlag(t, flag);
      const { status, body } = await app.api.request("POST", "/v1/sessions", {
        profile: "work",
      });
      assert.ok(status >= 400);
      assert.match(
        JSON.stringify(body),
        /bypassed Holdpoint's relay.*proxy policy/,
      );
      assert.match(JSON.stringify(body), expectedProbe);
      const site = await startSite(t, { "/": "<h1>Home</h1>" });
      await (await app.createAgent(t)).runOrThrow({ goto: site.url });
    },
  );
}

test("with no override, a profile's session opens", async (t) => {
  const site = await startSite(t, { "/": "<h1>Home</h1>" });
  await (
    await (await startAppWithProfile(t)).createAgent(t, { profile: "work" })
  ).runOrThrow({ goto: site.url });
  assert.equal(site.listRequests("/").length, 1);
});
