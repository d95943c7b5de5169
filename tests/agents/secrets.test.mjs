import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  json,
  startApp,
  startSite,
  createTempDirectory,
} from "../support/index.mjs";

const VALUE = "heron & 4417/x";
const FORM = `<label>Member <input id="member" oninput="console.log(this.value)"></label><input id="short" maxlength="5">
  <button onclick="fetch('/lookup?member=' + encodeURIComponent(member.value)).then((it) => it.text()).then((it) => (out.textContent = it))">Look up</button>
  <p id="out"></p>`;
const other = await startSite({ after }, { "/": FORM }, { host: "localhost" });
const site = await startSite(
  { after },
  {
    "/": FORM,
    "/framed": `<iframe src="${other.url}"></iframe>`,
    "/lookup": ({ query }) => json({ found: query.get("member") }),
  },
);
const app = await startApp(
  { after },
  {
    env: {
      HOLDPOINT_SECRET_MEMBER_NO: VALUE,
      HOLDPOINT_SECRET_MEMBER_NO_SITE: site.url,
    },
  },
);
const createFillStep = (selector = "#member", secret = "member-no") => ({
  fill: { selector, secret },
});

test("a named secret reaches its site, and no reply or file", async (t) => {
  const agent = await app.createAgent(t);
  const at = `/v1/sessions/${agent.session}`;
  const run = await agent.runOrThrow(
    { goto: site.url },
    createFillStep(),
    { click: "button", expect: { text: "found" } },
    { read: { name: "it", selector: "#member", as: "value" } },
  );
  assert.equal(
    (await site.waitForRequest("/lookup")).query.get("member"),
    VALUE,
  );
  const network = await app.api.get(`${at}/network`);
  const body = await app.api.get(
    `${at}/network/${network.find(({ url }) => url.includes("/lookup")).seq}`,
  );
  const cut = await agent.run(createFillStep("#short"));
  assert.equal(cut.code, "VALUE_REJECTED");
  const expectedText = [
    run,
    network,
    body,
    cut,
    await agent.observe(),
    await app.api.get(`${at}/console`),
    await app.api.get(`/v1/runs/${run.id}/plan`),
  ];
  assert.doesNotMatch(JSON.stringify(expectedText), /heron/);
  for (const file of readdirSync(app.dataDir, { recursive: true }).map((name) =>
    join(app.dataDir, name),
  )) {
    assert.ok(
      !statSync(file).isFile() || !readFileSync(file).includes("heron"),
      file,
    );
  }
});

test("a secret goes to no other site, nor to another site's frame", async (t) => {
  const agent = await app.createAgent(t);
  for (const url of [other.url, `${site.url}/framed`]) {
    await agent.runOrThrow({ goto: url }, { waitFor: "#member" });
    const run = await agent.run(createFillStep());
    assert.deepEqual([run.code, run.inputGiven], ["NOT_ALLOWED", false]);
  }
  assert.match(
    (await agent.run(createFillStep("#member", "other"))).reason,
    /no secret "other"/,
  );
});

test("a site that received a secret runs no script, even after a reload", async (t) => {
  const agent = await app.createAgent(t);
  await agent.runOrThrow(
    { goto: site.url },
    { eval: "1 + 1" },
    createFillStep(),
    {
      history: "reload",
    },
  );
  assert.equal((await agent.run({ eval: "1 + 1" })).code, "NOT_ALLOWED");
  await agent.runOrThrow({ goto: other.url }, { eval: "1 + 1" });
});

test("a site that a script has changed receives no secret", async (t) => {
  const agent = await app.createAgent(t);
  await agent.runOrThrow(
    { goto: site.url },
    { eval: "document.title = 'Mine'" },
  );
  assert.equal((await agent.run(createFillStep())).code, "NOT_ALLOWED");
});

test("a Playwright storage-state file becomes a signed-in profile, and importing it calls no site", async (t) => {
  const shop = await startSite(t, {
    "/": `<p id="out"></p><script>out.textContent = localStorage.getItem("theme")</script>`,
  });
  const cookie = {
    name: "sid",
    value: "abc",
    domain: "127.0.0.1",
    path: "/",
    expires: -1,
    httpOnly: true,
    secure: false,
    sameSite: "Lax",
  };
  const file = join(createTempDirectory(), "state.json");
  writeFileSync(
    file,
    JSON.stringify({
      cookies: [cookie],
      origins: [
        { origin: shop.url, localStorage: [{ name: "theme", value: "dark" }] },
      ],
    }),
  );
  const importProfile = (env) =>
    app.runCli(["import-profile", "work", file], { env });
  assert.equal((await importProfile({})).status, 1);
  const imported = await importProfile({
    HOLDPOINT_OPERATOR_TOKEN: app.operatorToken,
  });
  assert.deepEqual([imported.status, shop.requests], [0, []], imported.stderr);

  const steps = [
    { goto: shop.url },
    { read: { name: "theme", selector: "#out" } },
  ];
  const { stdout } = await app.runCli(["run", "-", "--profile", "work"], {
    input: JSON.stringify(steps),
  });
  assert.deepEqual(
    [JSON.parse(stdout).values, shop.listRequests("/")[0].headers.cookie],
    [{ theme: "dark" }, "sid=abc"],
  );
});
