import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { waitUntil, json, startApp, startSite } from "../support/index.mjs";
import { createBankRoutes, createGatedRoute, SEND } from "./support.mjs";

const app = await startApp({ after });
const { paths } = await app.api.get("/v1/openapi.json");

/** fetch will not send a Host header of the caller's choice. */
async function getStatus(method, path, headers) {
  const [response] = await once(
    request(app.url + path, { method, headers }).end(),
    "response",
  );
  return response.resume().statusCode;
}

test("every documented route refuses a missing or wrong token, and the operator's refuse the agents'", async () => {
  const guarded = Object.entries(paths)
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, { tags }]) => [
        method,
        path.replace(/{\w+}/g, "1"),
        tags[0],
      ]),
    )
    .filter(([, , caller]) => caller !== "public");
  assert.ok(guarded.length > 25);
  for (const [method, path, caller] of guarded) {
    for (const headers of [
      {},
      { authorization: "Bearer wrong" },
      { authorization: "Bearer " },
    ]) {
      assert.equal(
        await getStatus(method, path, headers),
        401,
        `${method} ${path}`,
      );
    }
    if (caller === "operator")
      assert.equal(
        await getStatus(method, path, {
          authorization: `Bearer ${app.agentToken}`,
        }),
        403,
        path,
      );
  }
});

test("a foreign Host or any Origin is refused, even with the token", async () => {
  const { port } = new URL(app.url);
  const status = (headers) =>
    getStatus("GET", "/v1/app", {
      authorization: `Bearer ${app.agentToken}`,
      ...headers,
    });
  assert.equal(await status({ host: `localhost:${port}` }), 200);
  for (const headers of [
    { host: `shop.example:${port}` },
    { host: "127.0.0.1" },
    { origin: "https://shop.example" },
    { origin: "null" },
  ]) {
    assert.equal(await status(headers), 403, JSON.stringify(headers));
  }
});

test("with no tokens given, the agents' is generated and private, and the operator routes are off", async (t) => {
  const own = await startApp(t, {
    env: { HOLDPOINT_AGENT_TOKEN: "", HOLDPOINT_OPERATOR_TOKEN: "" },
  });
  const file = join(own.dataDir, "agent-token");
  if (process.platform !== "win32")
    assert.equal(statSync(file).mode & 0o077, 0);
  own.api.token = readFileSync(file, "utf8");
  assert.equal((await own.api.request("GET", "/v1/approvals")).status, 403);
  assert.equal(
    (await own.operator.request("GET", "/v1/approvals")).status,
    401,
  );
  const found = await own.runCli(["runs"], {
    env: { HOLDPOINT_URL: "", HOLDPOINT_AGENT_TOKEN: "" },
  });
  assert.deepEqual([found.status, JSON.parse(found.stdout)], [0, []]);
});

test("an invalid plan names its step and key, and runs no step", async (t) => {
  const site = await startSite(t, { "/": "Hello" });
  const { status, body } = await app.api.request("POST", "/v1/run", {
    steps: [{ goto: site.url }, { hovr: "a" }],
  });
  assert.deepEqual(
    [status, body.code, body.step, body.key, body.suggestion],
    [400, "INVALID_PLAN", 1, "hovr", "hover"],
  );
  assert.deepEqual(site.requests, []);
});

test("a body past the limit is refused", async () => {
  const { status, body } = await app.api.request(
    "POST",
    "/v1/run",
    " ".repeat(2 ** 21 + 1),
  );
  assert.deepEqual([status, body.code], [413, "LIMIT_REACHED"]);
});

test("a client that disconnects cancels nothing, and its Idempotency-Key gets the same run back", async (t) => {
  const answer = createGatedRoute(json({ ok: true }));
  const site = await startSite(t, createBankRoutes(answer));
  const [plan, key] = [
    { steps: [{ goto: site.url }, { ...SEND, timeout: 60_000 }] },
    { "idempotency-key": "rent-march" },
  ];
  const first = request(`${app.url}/v1/run`, {
    method: "POST",
    headers: { authorization: `Bearer ${app.agentToken}`, ...key },
  });
  first.on("error", () => {}).end(JSON.stringify(plan));
  await app.operator.approve(await app.operator.waitForCard());
  await site.waitForRequest("POST /transfers");
  first.destroy();
  answer.open();
  const again = await app.api.request("POST", "/v1/run", plan, key);
  assert.equal(again.body.status, "completed");
  assert.deepEqual([site.listRequests("/").length, site.writes.length], [1, 1]);
  assert.equal(
    (
      await app.api.request(
        "POST",
        "/v1/run",
        { steps: [{ goto: site.url }] },
        key,
      )
    ).status,
    400,
  );
});

test("a run's events tell of its steps, its card and its end", async (t) => {
  const [site, agent] = [
    await startSite(t, createBankRoutes()),
    await app.createAgent(t),
  ];
  const run = await agent.run({ goto: site.url }, SEND);
  const stream = await fetch(`${app.url}/v1/runs/${run.id}/events`, {
    headers: { authorization: `Bearer ${app.agentToken}` },
  });
  await app.operator.approve(await agent.waitForCard());
  const events = [
    ...(await stream.text()).matchAll(/event: (\w+)\ndata: (.*)/g),
  ].map(([, name, data]) => [name, JSON.parse(data)]);
  const statuses = events
    .filter(([name]) => name === "run")
    .map(([, data]) => data.status);
  assert.deepEqual(
    [statuses[0], statuses.at(-1)],
    ["awaiting_approval", "completed"],
  );
  assert.deepEqual(
    [
      ...new Set(
        events
          .filter(([name, data]) => name === "step" && data.done)
          .map(([, data]) => data.index),
      ),
    ],
    [0, 1],
  );
});

test("a stopped run resumes where it stood", async (t) => {
  const late = createGatedRoute("Ready");
  const page = `<p id="said"></p><script>fetch("/late").then(() => (said.textContent = "Ready"))</script>`;
  const [site, agent] = [
    await startSite(t, { "/": page, "/late": late }),
    await app.createAgent(t),
  ];
  const { id } = await agent.runPlan({
    steps: [
      { goto: site.url },
      { waitFor: { text: "Ready" }, timeout: 60_000 },
    ],
    waitMs: 0,
  });
  await waitUntil(
    async () =>
      (await app.api.get(`/v1/runs/${id}`)).steps[1].phase === "prepared",
  );
  const stopped = await app.api.post(`/v1/runs/${id}/stop`);
  assert.deepEqual([stopped.code, stopped.failedStep], ["STOPPED", 1]);
  late.open();
  assert.equal(
    (await app.api.post(`/v1/runs/${id}/resume`)).status,
    "completed",
  );
  assert.equal(site.listRequests("/").length, 1);
});

test("a screenshot is served at its URL", async (t) => {
  const [site, agent] = [
    await startSite(t, { "/": "<h1>Hello</h1>" }),
    await app.createAgent(t),
  ];
  const run = await agent.runOrThrow(
    { goto: site.url },
    { screenshot: { name: "title", selector: "h1" } },
  );
  assert.equal(
    (await app.api.get(run.screenshots[0].url)).toString("hex", 0, 2),
    "ffd8",
  );
});

test("a run on refs is saved as a plan that runs in a fresh session, without its password", async (t) => {
  const page = `<label>Town <input name="town"></label><label>PIN <input type="password" id="pin"></label><a href="/next">Next</a>`;
  const [site, agent] = [
    await startSite(t, { "/": page, "/next": "There" }),
    await app.createAgent(t),
  ];
  await agent.runOrThrow({ goto: site.url });
  const [town, pin, next] = [
    await agent.findRef("textbox", "Town"),
    await agent.findRef("textbox", "PIN"),
    await agent.findRef("link", "Next"),
  ];
  const run = await agent.runOrThrow(
    { fill: { selector: town, value: "Cork" } },
    { fill: { selector: pin, value: "kestrel-77" } },
    { click: next },
  );
  const { steps } = await app.api.get(`/v1/runs/${run.id}/plan`);
  assert.deepEqual(steps, [
    { fill: { selector: 'input[name="town"]', value: "Cork" } },
    { fill: { selector: "#pin", secret: "pin" } },
    { click: { role: "link", name: "Next" } },
  ]);
  assert.equal(
    (
      await app.api.post("/v1/run", {
        steps: [{ goto: site.url }, steps[0], steps[2]],
      })
    ).url,
    `${site.url}/next`,
  );
});

test("a plan is judged without running it", async () => {
  const lintSteps = async (...steps) =>
    (await app.api.post("/v1/check", { steps })).findings.map(
      ({ step, kind }) => `${step} ${kind}`,
    );
  const seen = { expect: { route: "/next" } };
  const order = { click: { role: "button", name: "Place order" } };
  for (const [steps, findings] of [
    [[{ click: "tr:nth-child(3) a", ...seen }], ["0 positional_selector"]],
    [
      [{ click: "body > div > main > div > ul > li a", ...seen }],
      ["0 long_selector"],
    ],
    [
      [
        { click: "a.css-1q2w3e", ...seen },
        { click: ".Card_link__x7Ab2", ...seen },
      ],
      ["0 generated_selector", "1 generated_selector"],
    ],
    [
      [{ click: { role: "link", name: "Inbox (3)" }, ...seen }],
      ["0 changeable_text"],
    ],
    [
      [{ goto: "https://shop.example" }, { click: "@e4", ...seen }],
      ["1 outdated_ref"],
    ],
    [
      [
        { fill: { selector: "#search", value: "lamp" } },
        { click: "#results a", ...seen },
      ],
      ["1 free_text"],
    ],
    [[{ click: "#recommended a", ...seen }], ["0 personalised"]],
    [[{ fill: { selector: "#otp", value: "1" } }], ["0 challenge"]],
    [
      [
        { click: "#a" },
        { click: "#b" },
        { click: "#c" },
        { click: "#d", ...seen },
      ],
      ["2 no_observable_success"],
    ],
    [[order], ["0 unchecked_irreversible", "0 missing_expectation"]],
    [
      [{ click: "form button#place-order", ...seen }],
      ["0 unchecked_irreversible"],
    ],
    [
      [
        { check: [{ textVisible: "$24.99" }, { selectorMissing: ".captcha" }] },
        { ...order, ...seen },
      ],
      [],
    ],
    [
      [
        { click: "[data-test='open-reports']" },
        { waitFor: ".col-md-6 .card__title h2" },
        { fill: { selector: "#id_line1", value: "a" } },
      ],
      [],
    ],
  ]) {
    assert.deepEqual(
      await lintSteps(...steps),
      findings,
      JSON.stringify(steps),
    );
  }
});
