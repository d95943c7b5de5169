import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startApp, startSite } from "../support/index.mjs";

const site = await startSite({ after }, { "/": `<input type="password">` });
const app = await startApp(
  { after },
  {
    env: {
      HOLDPOINT_SECRET_PIN: "plover-81",
      HOLDPOINT_SECRET_PIN_SITE: `${site.url}/login`,
    },
  },
);
const putPolicy = (policy) => app.operator.request("PUT", "/v1/policy", policy);
const ORIGIN = "https://shop.example";
const createRule = (effect, url) => ({
  id: effect,
  effect,
  createdAt: 0,
  endpoint: { site: url, method: "POST", route: "/orders" },
});

test("an entry that grants something is refused if it names less than an origin", async () => {
  const storedPolicy = await app.operator.get("/v1/policy");
  for (const url of [
    `${ORIGIN}/staging`,
    `${ORIGIN}?env=test`,
    `${ORIGIN}/#/test`,
    "https://tester@shop.example",
  ]) {
    for (const policy of [
      { testSites: [url] },
      { allowedSites: [url] },
      { rules: [createRule("allow", url)] },
      { secrets: [{ name: "token", site: url }] },
    ]) {
      const { status, body } = await putPolicy(policy);
      assert.equal(status, 400);
      assert.match(
        body.reason,
        /cannot have .* all of https:\/\/shop\.example/,
      );
    }
  }
  assert.deepEqual(await app.operator.get("/v1/policy"), storedPolicy);
});

test("origins are normalized, and an entry that restricts is widened", async () => {
  const url = `${ORIGIN}/admin`;
  await putPolicy({
    testSites: [" https://Shop.example:443/ ", ORIGIN],
    blockedSites: [url],
    rules: [createRule("deny", url)],
  });
  const { testSites, blockedSites, rules } =
    await app.operator.get("/v1/policy");
  assert.deepEqual(
    [testSites, blockedSites, rules[0].endpoint.site],
    [[ORIGIN], [ORIGIN], ORIGIN],
  );
});

test("a secret that the environment binds to a path is not filled", async (t) => {
  const run = await (
    await app.createAgent(t)
  ).run({ goto: site.url }, { fill: { selector: "input", secret: "pin" } });
  assert.equal(run.code, "NOT_ALLOWED");
  assert.match(run.reason, /HOLDPOINT_SECRET_PIN_SITE is invalid.*a path/);
});
