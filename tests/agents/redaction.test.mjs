// Plants a marker secret by each route, then searches every reply, export and file for it.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { json, startApp, startSite } from "../support/index.mjs";

const PAID = { expect: { text: "Paid" } };
const createFillStep = (selector, value) => ({ fill: { selector, value } });
const createReadStep = (selector, as = "text") => ({
  read: { name: as, selector, as },
});
const createPaymentForm = (fields) =>
  `<form method="post" action="/pay"><p>Total 49.00 EUR</p>${fields}<button>Pay now</button></form>`;
/** Builds a page's secret from parts, so that only the route under test exposes it. */
const createReversedLiteral = (text) =>
  `[...${JSON.stringify([...text].toReversed().join(""))}].reverse().join("")`;

/** `markers` must appear nowhere. `visible` must appear somewhere, which shows that the route was exercised. */
const CASES = {
  "a security code that only its autocomplete attribute identifies": {
    page: createPaymentForm(`<input name="q7" autocomplete="cc-csc">`),
    steps: [createFillStep("input", "739"), { click: "button", ...PAID }],
    markers: [/\W739\W/],
    visible: "q7",
  },
  "a security code beside a card number": {
    page: createPaymentForm(
      `<input id="a" name="q1"><label>Digits on the back <input id="b" name="q2"></label>`,
    ),
    steps: [
      createFillStep("#a", "5555555555554444"),
      createFillStep("#b", "846"),
      { click: "button", ...PAID },
    ],
    markers: [/555555555555/, /["=>]846\W/],
    visible: "•••• 4444",
  },
  "a security code that a script sends under another name": {
    page: `<p>Total 49.00 EUR</p><label>CVC <input></label><button onclick="fetch('/pay', { method: 'POST',
      body: JSON.stringify({ z9: document.querySelector('input').value }) }).then(() => document.body.append('Paid'))">Pay now</button>`,
    steps: [createFillStep("input", "917"), { click: "button", ...PAID }],
    markers: [/["=>]917\W/],
    visible: "z9",
  },
  "a card number split over boxes": {
    page: createPaymentForm(
      [0, 1, 2, 3]
        .map((index) => `<input name="n${index}" maxlength="4" size="4">`)
        .join(""),
    ),
    steps: [
      ...["4929", "7361", "8254", "6076"].map((group, index) =>
        createFillStep(`[name=n${index}]`, group),
      ),
      { click: "button", ...PAID },
    ],
    markers: [/\W7361\W/, /\W8254\W/],
    visible: "n2",
  },
  "a card number in page text": {
    page: `<title>Card 4012888888881881</title><p>Your virtual card: 4012 8888 8888 1881</p>`,
    steps: [createReadStep("p")],
    markers: [/8888 ?8888/],
    visible: "•••• 1881",
  },
  "a token field": {
    page: `<label>Token <input name="t"></label>`,
    steps: [
      createFillStep("input", "MARKER7field"),
      createReadStep("input", "value"),
    ],
    markers: [/MARKER7field/],
    visible: "Token",
  },
  "tokens in a query, a fragment, a signed link and an error": {
    page: `<a href="/file?X-Amz-Expires=60&X-Amz-Signature=MARKER7signed">Invoice</a>`,
    steps: (url) => [
      { goto: `${url}/?token=MARKER7query#access_token=MARKER7fragment` },
      { waitFor: { url: `${url}/?token=MARKER7error` }, timeout: 100 },
    ],
    code: "NOT_FOUND",
    markers: [/MARKER7(query|fragment|signed|error)/],
    visible: "X-Amz-Expires=60",
  },
  "a password in a URL": {
    page: "<h1>Home</h1>",
    steps: (url) => [{ goto: url.replace("//", "//clerk:P@MARKER7url@") }],
    markers: [/MARKER7url/],
    visible: "clerk:",
  },
  "a password in a script": {
    page: "<h1>Home</h1>",
    steps: [
      {
        eval: `fetch("/pay", { method: "POST", body: JSON.stringify({ password: "MARKER7script" }) }).then(() => 1)`,
      },
    ],
    markers: [/MARKER7script/],
    visible: "JSON.stringify",
  },
  "password fields that a script reads": {
    page: `<input type="password" value="MARKER7eval"><input type="password" value="walnut">`,
    steps: [
      {
        eval: `["Values", ...[...document.querySelectorAll("input")].map((input) => input.value)]`,
      },
    ],
    markers: [/MARKER7eval/, /walnut/],
    visible: `["Values","••••","••••"]`,
  },
  "tokens in a response body and in console lines": {
    page: `<button onclick='fetch("/me").then((response) => response.json()).then((account) => {
      console.error("session token", account.access_token);
      console.warn("Authorization: Bearer " + ${createReversedLiteral("MARKER7header")});
      document.body.append("Loaded");
    })'>Show account</button>`,
    steps: [{ click: "button", expect: { text: "Loaded" } }],
    markers: [/MARKER7(response|header)/],
    visible: "Linden",
  },
};

const app = await startApp({ after });

/** Runs `steps` to the end, approving each card, and returns the run with the cards that it raised. */
async function runApprovingAll(agent, steps) {
  const cards = [];
  let run = await agent.run(...steps);
  while (run.status === "awaiting_approval") {
    cards.push(await agent.waitForCard());
    await app.operator.approve(cards.at(-1));
    run = await agent.waitForEnd(run);
  }
  return { run, cards };
}

async function collectOutputs(agent, run) {
  const sessionPath = `/v1/sessions/${agent.session}`;
  const requests = await app.api.get(`${sessionPath}/network?all=true`);
  const paths = [
    sessionPath,
    `${sessionPath}/network?all=true`,
    `${sessionPath}/console?all=true`,
    ...requests.map(({ seq }) => `${sessionPath}/network/${seq}`),
    ...["", "/events", "/plan", "/export.html", "/export.jsonl"].map(
      (suffix) => `/v1/runs/${run.id}${suffix}`,
    ),
    `/v1/runs?session=${agent.session}`,
  ];
  const outputs = {
    observation: JSON.stringify(await agent.observe()),
    log: app.output,
  };
  for (const path of paths) {
    const { body } = await app.api.request("GET", path);
    outputs[path] = (
      Buffer.isBuffer(body) ? body.toString() : JSON.stringify(body)
    ).replace(/;base64,[\w+/=]+/g, "");
  }
  for (const name of readdirSync(app.dataDir).filter((name) =>
    statSync(join(app.dataDir, name)).isFile(),
  )) {
    outputs[name] = readFileSync(join(app.dataDir, name), "utf8");
  }
  assert.ok("journal.sqlite" in outputs);
  return outputs;
}

for (const [name, { page, steps, code, markers, visible }] of Object.entries(
  CASES,
)) {
  test(`no output holds ${name}`, async (t) => {
    const site = await startSite(t, {
      "/": page,
      "POST /pay": "<h1>Paid</h1>",
      "/me": json({ name: "Linden", access_token: "MARKER7response" }),
    });
    const agent = await app.createAgent(t);
    await agent.runOrThrow({ goto: site.url });
    const { run, cards } = await runApprovingAll(
      agent,
      typeof steps === "function" ? steps(site.url) : steps,
    );
    assert.equal(run.code, code, run.reason);

    const outputs = {
      run: JSON.stringify(run),
      cards: JSON.stringify(cards),
      ...(await collectOutputs(agent, run)),
    };
    for (const [source, text] of Object.entries(outputs)) {
      for (const marker of markers) {
        const index = text.search(marker);
        assert.equal(
          index,
          -1,
          `${source} holds ${marker}: ${text.slice(Math.max(0, index - 80), index + 40)}`,
        );
      }
    }
    assert.ok(
      Object.values(outputs).some((text) => text.includes(visible)),
      `no output holds ${visible}`,
    );
  });
}

test("the site receives the raw values, and expectations compare them", async (t) => {
  const site = await startSite(t, { "/": "<p>4111 1111 1111 1111</p>" });
  const agent = await app.createAgent(t);
  const url = `${site.url}/?token=Zq9xT7mVb2Lk8Pw4`;
  const run = await agent.runOrThrow(
    { goto: url },
    { waitFor: { url } },
    { waitFor: { text: "4111 1111 1111 1111" } },
  );
  assert.equal(
    site.listRequests("/")[0].query.get("token"),
    "Zq9xT7mVb2Lk8Pw4",
  );
  assert.equal(run.url, `${site.url}/?token=••••`);

  const replay = await agent.run({ goto: run.url });
  assert.equal(replay.code, "INVALID_PLAN");
  assert.equal(site.listRequests("/").length, 1);
  const { steps } = await app.api.get(`/v1/runs/${run.id}/plan`);
  assert.match(steps[0].handoff, /may hold a secret/);
});

test("a common password changes no table cell, URL, saved plan or rule", async (t) => {
  const rows = [
    ["Role", "Order", "IBAN", "Parcel", "Key"],
    [
      "admin",
      "4111111111111111",
      "DE89 3704 0044 0532 0130 00",
      "1Z999AA10123456784",
      "41111111-1111-1111-8111-111111111111",
    ],
  ];
  const table = `<table>${rows.map((cells) => `<tr><td>${cells.join("<td>")}`).join("")}</table>`;
  const site = await startSite(t, {
    "/": `<input type="password" name="p">`,
    "/admin/users": `${table}<form method="post" action="/admin/delete"><input name="role" value="admin"><button>Delete</button></form>`,
  });
  const agent = await app.createAgent(t);
  const url = `${site.url}/admin/users`;
  const run = await agent.runOrThrow(
    { goto: site.url },
    createFillStep("input", "admin"),
    { goto: url },
    createReadStep("table", "table"),
  );
  assert.deepEqual(run.values.table, rows);
  assert.equal(
    (await app.api.get(`/v1/runs/${run.id}/plan`)).steps[2].goto,
    url,
  );

  const deletion = await runApprovingAll(agent, [
    { click: "button", expect: { text: "ok" } },
  ]);
  assert.deepEqual(deletion.cards[0].facts.fields, [
    { name: "role", value: "admin" },
  ]);
  assert.match(
    (await app.api.get(`/v1/runs/${deletion.run.id}/export.jsonl`)).toString(),
    /"route":"\/admin\/delete"/,
  );
});
