// Secrets on a page reach no snapshot, read, stale-element report or screenshot.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { waitUntil, startApp, startSite } from "../support/index.mjs";
import {
  assertAbsentFromJournal,
  assertCovered,
  countMarkerPixels,
  exportRun,
  MARKER_STYLE,
} from "../support/leaks.mjs";

const app = await startApp({ after });
const CARD_NUMBER = "5425 2334 3010 9903";
const CARD_GROUPS = CARD_NUMBER.split(" ");
const MASK = "••••••";

const createFillStep = (selector, value) => ({ fill: { selector, value } });
const readValue = (selector) => ({
  read: { name: selector, selector, as: "value" },
});

async function openPage(t, markup, routes = {}) {
  const site = await startSite(t, { "/": MARKER_STYLE + markup, ...routes });
  const agent = await app.createAgent(t);
  await agent.runOrThrow({ goto: site.url });
  return { site, agent };
}

const SHOW_SCRIPTS = {
  "changes the type": `second.type = 'text'`,
  "replaces the element": `second.replaceWith(Object.assign(document.createElement('input'), { id: 'second', className: 'secret', value: second.value }))`,
};
for (const [variant, script] of Object.entries(SHOW_SCRIPTS)) {
  for (const source of ["typed", "prefilled"]) {
    test(`a common ${source} password stays masked when "Show" ${variant}`, async (t) => {
      const { agent } = await openPage(
        t,
        `<input id="first" class="public" value="admin">
        <input id="second" class="secret" type="password" value="${source === "prefilled" ? "admin" : ""}">
        <button onclick="${script}">Show</button><table><tr><td>Linden<td>admin</table>`,
      );
      if (source === "typed")
        await agent.runOrThrow(createFillStep("#second", "admin"));
      const run = await agent.runOrThrow(
        { click: "button" },
        readValue("#first"),
        readValue("#second"),
        { screenshot: "shown" },
      );
      assert.deepEqual(run.values, { "#first": "admin", "#second": MASK });
      assert.deepEqual((await agent.observe()).snapshot.match(/admin|•+/g), [
        "admin",
        MASK,
        "admin",
      ]);
      await assertCovered(t, app, run.screenshots[0].picture);
    });
  }
}

test("a password that the page shows before the first step stays masked", async (t) => {
  const { agent } = await openPage(
    t,
    `<input id="entry" type="password" value="abc"><script>entry.type = "text"</script>`,
  );
  assert.deepEqual((await agent.runOrThrow(readValue("#entry"))).values, {
    "#entry": MASK,
  });
});

test("a card number in four boxes and its security code are masked, and a date in three boxes is not", async (t) => {
  const boxes = CARD_GROUPS.map(
    (_, index) =>
      `<span><input id="part${index}" name="p${index}" maxlength="4"></span>`,
  ).join("");
  const { agent, site } = await openPage(
    t,
    `<form method="post" action="/pay"><p>Total 49.00 EUR</p><div>${boxes}</div><p><label>CVC <input id="last" name="x9"></label></p>
    <p><input value="24" maxlength="2"><input value="12" maxlength="2"><input value="2031" maxlength="4"></p><button>Pay now</button></form>`,
    { "POST /pay": "Paid" },
  );
  const filled = await agent.runOrThrow(
    ...CARD_GROUPS.map((group, index) =>
      createFillStep(`#part${index}`, group),
    ),
    createFillStep("#last", "739"),
  );
  const { snapshot } = await agent.observe();
  assert.deepEqual(snapshot.match(/(?<=\]: ).+/g), [
    ...Array(5).fill(MASK),
    "24",
    "12",
    "2031",
  ]);
  const payment = await agent.run({
    click: "button",
    expect: { text: "Paid" },
  });
  const card = await agent.waitForCard();
  await app.operator.approve(card);
  assert.equal((await agent.waitForEnd(payment)).status, "completed");
  assert.equal(
    (await site.waitForRequest("POST /pay")).body,
    "p0=5425&p1=2334&p2=3010&p3=9903&x9=739",
  );
  const markers = /(?<![\w.:-])(5425|2334|3010)\b|"739"|>739</;
  assert.doesNotMatch(
    JSON.stringify([filled, card]) +
      (await exportRun(app, filled.id)) +
      (await exportRun(app, payment.id)),
    markers,
  );
  assertAbsentFromJournal(app, /"(5425|2334|3010|739)"/);
});

test("a stale-element report masks a secret field of the row and shows an ordinary one", async (t) => {
  const { agent } = await openPage(
    t,
    `<ul><li><input aria-label="Payee" value="Linden"><input aria-label="PIN" value="otter"><button>Open</button></li></ul>
    <button id="change" onclick="const [payee, pin] = document.querySelectorAll('input'); payee.value = 'Spruce'; pin.value = 'lemur'">Change</button>`,
  );
  const ref = await agent.findRef("button", "Open");
  const run = await agent.run({ click: "#change" }, { click: ref });
  assert.equal(run.code, "STALE_ELEMENT");
  assert.match(run.reason, /Linden.*Spruce/);
  assert.doesNotMatch(
    JSON.stringify(run) + (await exportRun(app, run.id)),
    /otter|lemur|[\ufdd0-\ufdd2]/,
  );
  assertAbsentFromJournal(app, /otter|lemur/);
});

test("a rejected value is reported for an ordinary field and masked for a secret one", async (t) => {
  const { agent } = await openPage(
    t,
    `<input id="city" maxlength="4"><input id="pin" maxlength="4" aria-label="PIN" style="display: block"><hr>`,
  );
  assert.match(
    (await agent.run(createFillStep("#city", "Lisbon"))).reason,
    /"Lisb"/,
  );
  const run = await agent.run(createFillStep("#pin", "badger"));
  assert.equal(run.code, "VALUE_REJECTED");
  assert.doesNotMatch(JSON.stringify(run), /badg/);
});

/** Card numbers in a field, in text, in a shadow root, and in a same-site and a cross-site frame. */
async function openCheckout(t, { submitScript = "", routes = {} } = {}) {
  const frameMarkup = `${MARKER_STYLE}<span class="secret">${CARD_NUMBER}</span> <input class="secret" name="cvc" size="4" value="739">`;
  const provider = await startSite(
    t,
    { "/": frameMarkup },
    { host: "localhost" },
  );
  const opened = await openPage(
    t,
    `<form method="post" action="/pay" onsubmit="${submitScript}"><p class="public">Total 49.00 EUR, order 1234567890123456</p>
    <p>Saved card: <span class="secret">${CARD_GROUPS.map((group) => `<b>${group}</b>`).join(" ")}</span></p>
    <p><input class="secret" name="number" size="22" value="${CARD_NUMBER}"> <input class="secret" name="api_token" value="tok_Zq9xT7mVb2Lk8Pw4"></p>
    <div><template shadowrootmode="open">${MARKER_STYLE}<span class="secret">${CARD_GROUPS.join("")}</span></template></div>
    <iframe src="/frame" width="500" height="70"></iframe><iframe src="${provider.url}" width="500" height="70"></iframe>
    <p><button>Pay now</button></p></form>
    <div style="height: 150vh"></div><div id="footer"><span class="public">Card</span> <span class="secret">${CARD_NUMBER}</span></div>`,
    { "/frame": frameMarkup, "POST /pay": "Paid", ...routes },
  );
  await waitUntil(
    async () =>
      (await opened.agent.observe()).snapshot.match(/iframe\n\s+- text/g)
        ?.length === 2,
    "both frames to load",
  );
  return opened;
}

test("agent screenshots of the viewport, the page and an element cover card numbers and secret fields", async (t) => {
  const { agent } = await openCheckout(t);
  const run = await agent.runOrThrow(
    { screenshot: "viewport" },
    { screenshot: { name: "page", fullPage: true } },
    { screenshot: { name: "element", selector: "#footer" } },
    { screenshot: { name: "scrolled page", fullPage: true } },
  );
  for (const { picture: screenshot } of run.screenshots)
    await assertCovered(t, app, screenshot);
});

for (const [layout, style] of Object.entries({
  lines: "",
  columns: "columns: 3",
}))
  test(`card numbers in the visible ${layout} of one long text node are covered`, async (t) => {
    const text = `${CARD_NUMBER}\n`.repeat(600);
    const { agent } = await openPage(
      t,
      `<p class="public" style="position: fixed; right: 0">Log</p>
      <pre class="secret" style="${style}">${text}</pre>`,
    );
    const run = await agent.runOrThrow(
      { scroll: { y: 2000 } },
      { screenshot: "log" },
    );
    await assertCovered(t, app, run.screenshots[0].picture);
  });

test("the pixel check finds red text that is no secret", async (t) => {
  const { agent } = await openPage(
    t,
    `<p class="secret">Order 1234 5678 9012 3456</p>`,
  );
  const { screenshots } = await agent.runOrThrow({ screenshot: "order" });
  assert(
    (await countMarkerPixels(t, app, await app.api.get(screenshots[0].url)))
      .red > 100,
  );
});

const SUBMIT_SCRIPTS = {
  "a still page": "",
  "a page that moves after the submit":
    "setTimeout(() => (this.style.marginTop = '90px'), 20)",
};
for (const [variant, submitScript] of Object.entries(SUBMIT_SCRIPTS)) {
  test(`the screenshot of a held form navigation is covered on ${variant}, and the form is sent unchanged`, async (t) => {
    const { agent, site } = await openCheckout(t, { submitScript });
    const run = await agent.run({
      click: await agent.findRef("button", "Pay now"),
      expect: { text: "Paid" },
    });
    const card = await waitUntil(
      async () =>
        (await agent.listCards()).find(({ picture: screenshot }) => screenshot),
      "the card's screenshot",
    );
    await assertCovered(t, app, card.picture);
    await app.operator.approve(card);
    assert.equal((await agent.waitForEnd(run)).status, "completed");
    assert.equal(
      new URLSearchParams((await site.waitForRequest("POST /pay")).body).get(
        "number",
      ),
      CARD_NUMBER,
    );
    assertAbsentFromJournal(app, /5425 ?2334/);
  });
}

test("the screenshots of an unknown outcome and of its step are covered", async (t) => {
  const { agent } = await openCheckout(t, {
    submitScript:
      "event.preventDefault(); fetch('/pay', { method: 'POST', body: 'amount=49.00' })",
  });
  const run = await agent.run({
    click: "button",
    expect: { text: "Paid" },
    timeout: 1500,
  });
  await app.operator.approve(
    await waitUntil(
      async () =>
        (await agent.listCards()).find(({ picture: screenshot }) => screenshot),
      "the card's screenshot",
    ),
  );
  assert.equal((await agent.waitForEnd(run)).status, "outcome_unknown");
  const [outcome] = await agent.listOutcomes();
  await assertCovered(t, app, outcome.picture);
  const getStepPicture = async () => {
    const { stdout } = await app.runCli([
      "export",
      run.id,
      "--format",
      "jsonl",
    ]);
    return stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).step?.picture)
      .find(Boolean);
  };
  await assertCovered(
    t,
    app,
    await waitUntil(getStepPicture, "the step's screenshot"),
  );
  await app.operator.settle(outcome, "happened");
});

test("a truncated screenshot has a notice, and a whole one has none", async (t) => {
  const { agent } = await openPage(t, `<div style="height: 20000px">Top</div>`);
  assert.deepEqual(
    (await agent.runOrThrow({ screenshot: "top" })).notices ?? [],
    [],
  );
  const { notices } = await agent.runOrThrow({
    screenshot: { name: "page", fullPage: true },
  });
  assert.match(
    notices[0],
    /truncated to the first \d+ x 16384 of \d+ x 200\d\d pixels/,
  );
});

test("an agent cannot observe, read or close a session while it is taken over", async (t) => {
  const { agent, site } = await openPage(
    t,
    "<title>Inbox</title><p>Private</p>",
  );
  const path = `/v1/sessions/${agent.session}`;
  const [{ seq }] = await app.api.get(`${path}/network`);
  await app.operator.post(`${path}/control`, { command: "take_over" });
  const createRunRequest = (step) => [
    "POST",
    "/v1/run",
    { session: agent.session, steps: [step] },
  ];
  for (const request of [
    ["POST", `${path}/observe`, {}],
    ["GET", `${path}/console`],
    ["GET", `${path}/network`],
    ["GET", `${path}/network/${seq}`],
    ["DELETE", path],
    createRunRequest({ screenshot: "page" }),
    createRunRequest({ read: { name: "text", selector: "p" } }),
  ]) {
    const { body } = await app.api.request(...request);
    assert.equal(body.code, "SESSION_BUSY", request.join(" "));
    assert.match(body.reason, /operator has taken over/);
  }
  const view = JSON.stringify(await app.api.get(path));
  assert(
    view.includes("taken_over") &&
      !view.includes("Inbox") &&
      !view.includes(site.url),
    view,
  );
  await app.operator.post(`${path}/control`, { command: "hand_back" });
  assert.match((await agent.observe()).snapshot, /Private/);
});
