import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { json, startApp, startSite } from "../support/index.mjs";

// This value has no name or format by which redaction could recognise it.
const MARKER = "marmalade";
const SIGN_IN_PAGE = `<input id="password" type="password" oninput="console.log(this.value)">
  <button onclick="fetch('/lookup?q=' + password.value).then((response) => response.text()).then((text) => (out.textContent = text))">Look up</button>
  <p id="out"></p>`;

test("the most verbose log has no typed value and no token", async (t) => {
  const site = await startSite(t, {
    "/": SIGN_IN_PAGE,
    "/lookup": ({ query }) => json({ found: query.get("q") }),
  });
  const app = await startApp(t, { env: { HOLDPOINT_LOG: "trace" } });
  const run = await app.api.post("/v1/run", {
    steps: [
      { goto: site.url },
      { fill: { selector: "#password", value: MARKER } },
      { click: "button", expect: { text: "found" } },
    ],
  });
  assert.equal(run.status, "completed");
  await app.api.request("GET", `/v1/runs/${MARKER}`);
  await app.stop();

  const log = readFileSync(join(app.dataDir, "holdpoint.log"), "utf8");
  assert.ok(log.includes(`session{name=${run.session}}`));
  assert.match(log, /route="\/v1\/run"/);
  assert.match(log, /service stopped/);
  for (const secret of [MARKER, app.agentToken, app.operatorToken]) {
    assert.ok(!log.includes(secret), `the log contains ${secret}`);
  }
});

test("doctor prints the log's path", async (t) => {
  const app = await startApp(t);
  const { stdout } = await app.runCli(["doctor"]);
  assert.ok(stdout.includes(join(app.dataDir, "holdpoint.log")), stdout);
});

test("an invalid HOLDPOINT_LOG is refused by name", async (t) => {
  const app = await startApp(t);
  const { status, stderr } = await app.runCli(["serve", "--port", "0"], {
    env: { HOLDPOINT_LOG: "holdpoint=loud" },
  });
  assert.equal(status, 2);
  assert.match(stderr, /HOLDPOINT_LOG/);
});
