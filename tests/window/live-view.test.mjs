import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { waitUntil, redirect, startSite } from "../support/index.mjs";
import { getPositionStyle, SEND, renderTransferPage } from "./pages.mjs";
import { KEY, startWindow } from "./window.mjs";

const app = await startWindow({ after });

async function openSite(t, routes) {
  const site = await startSite(t, routes);
  const agent = await app.createAgent(t, { agent: t.name.slice(0, 20) });
  await agent.runOrThrow({ goto: site.url });
  await waitUntil(() =>
    app.execute(
      (url) => document.querySelector("[name=address]")?.value.startsWith(url),
      site.url,
    ),
  );
  return { site, agent };
}

/** Runs in the window. Returns the live view's colour at a point in page coordinates. */
function readPixel(x, y) {
  const canvas = document.querySelector("canvas");
  const scale = canvas.width / 1280;
  return [
    ...canvas.getContext("2d").getImageData(x * scale, y * scale, 1, 1).data,
  ];
}

const waitForColour = (expected, [x, y] = [90, 90]) =>
  waitUntil(async () => {
    const pixel = await app.execute(readPixel, x, y);
    return expected.every(
      (channel, index) => Math.abs(channel - pixel[index]) < 12,
    );
  }, `the live page to be rgb(${expected})`);

test("the live view shows the session that acted last, and follows its page", async (t) => {
  const paint = `<body style="background:#c00"><button ${getPositionStyle(400)} onclick="document.body.style.background='#00c'">Blue</button>`;
  const { agent } = await openSite(t, { "/": paint });
  await waitForColour([204, 0, 0]);
  await openSite(t, { "/": `<body style="background:#0c0">` });
  await waitForColour([0, 204, 0]);
  await agent.runOrThrow({ click: "button" });
  await waitForColour([0, 0, 204]);
});

test("a small change is drawn in its place, and leaves the rest of the page as it was", async (t) => {
  const box = `<p style="position:fixed;margin:0;left:90px;top:200px;width:50px;height:50px;background:#c00"></p>`;
  const move = `document.querySelector('p').style.left = '333px'`;
  const { agent } = await openSite(t, {
    "/": `<body style="background:#0c0">${box}<button ${getPositionStyle(400)} onclick="${move}">Move</button>`,
  });
  await waitForColour([204, 0, 0], [115, 225]);
  await agent.runOrThrow({ click: "button" });
  await waitForColour([204, 0, 0], [358, 225]);
  for (const point of [
    [115, 225],
    [320, 225],
    [358, 187],
    [900, 600],
  ])
    await waitForColour([0, 204, 0], point);
});

test("a page whose navigation is held is shown to an operator who comes to it only then", async (t) => {
  const page = `<body style="background:#cc0"><form method="post" action="/widgets/frobnicate"><button ${getPositionStyle(400)}>Go</button></form>`;
  await app.click("History");
  const site = await startSite(t, { "/": page });
  const agent = await app.createAgent(t);
  await agent.run({ goto: site.url }, { click: "button" });
  assert.equal((await agent.waitForCard()).stage, "on_the_wire");
  await app.click("Live");
  await waitForColour([204, 204, 0]);
  await app.click("Deny");
});

test("the fingerprint layer is off at first, and gives an element's role, name and context on hover", async (t) => {
  const { agent } = await openSite(t, {
    "/": `<ul><li>Invoice 77 <button ${getPositionStyle(200)}>Open</button><li>Invoice 78 <a href="/78">Other</a></ul>`,
  });
  const ref = await agent.findRef("button", "Open");
  assert(
    !(await app.execute(() => document.querySelector(".fingerprint-overlay"))),
  );
  await app.click("Show fingerprints");
  await app.waitForText(ref.slice(1));
  await app.pointAtPage(200, 220, { hover: true });
  await app.waitForText("Role button", "Name Open", "Invoice 77");
  await app.assertAccessible();
});

test("a refused stale click shows both labels, and the debugger shows why", async (t) => {
  const page = `<button ${getPositionStyle(100)}>Preview article</button><script>fetch("/change").then(() => document.querySelector("button").textContent = "Publish article")</script>`;
  let change;
  const { agent } = await openSite(t, {
    "/": page,
    "/change": () => new Promise((resolve) => (change = resolve)),
  });
  const ref = await agent.findRef("button", "Preview article");
  await app.waitForText(ref.slice(1));
  (await waitUntil(() => change))("now");
  await agent.runOrThrow({ waitFor: { text: "Publish article" } });
  assert.equal((await agent.run({ click: ref })).code, "STALE_ELEMENT");
  await app.waitForText("Preview article", "Publish article");
  await app.assertAccessible();

  await app.click("See why");
  await app.waitForText(
    "When observed",
    "At the input",
    "A blind click would have hit",
    "What happened in between",
  );
  await waitUntil(
    () =>
      app.execute(
        () =>
          document.querySelectorAll(".step-inspector .screenshot img")
            .length === 2,
      ),
    "both pictures",
  );
  await app.assertAccessible();
  await app.click("Leave the debugger");
});

test("a paused session runs one step at a time, and one stop ends everything", async (t) => {
  const { site, agent } = await openSite(t, {
    "/": "<p>Start",
    "/1": "<p>One",
    "/2": renderTransferPage("Redwood Cannery", "9.00"),
  });
  await app.click("Pause");
  await app.waitForText("Paused");
  const run = await agent.runPlan({
    steps: [{ goto: `${site.url}/1` }, { goto: `${site.url}/2` }, SEND],
    waitMs: 300,
  });
  assert.equal(site.listRequests("/1").length, 0);
  await app.click("Run one step");
  await waitUntil(
    async () => (await app.api.get(`/v1/runs/${run.id}`)).steps[0].done,
  );
  assert.equal(site.listRequests("/2").length, 0);
  await app.click("Run one step");
  await waitUntil(
    () =>
      app.execute(() =>
        Boolean(document.querySelector(".viewport-frame .highlight")),
      ),
    "the next step's button to be outlined",
  );
  assert.deepEqual(await agent.listCards(), []);
  await app.click("Resume");
  await agent.waitForCard();
  await app.click("Stop everything");
  await app.click("Stop everything");
  assert.equal((await agent.waitForEnd(run)).status, "failed");
  await app.waitForAbsence("Deny");
  assert.equal(site.writes.length, 0);

  await agent.close();
  const next = await app.createAgent(t, { agent: "Latecomer" });
  const held = await next.runPlan({ steps: [{ goto: site.url }], waitMs: 1 });
  assert.equal(
    (await app.api.get(`/v1/sessions/${next.session}`)).state,
    "paused",
  );
  await app.click("Session of Latecomer");
  await app.click("Resume");
  assert.equal((await next.waitForEnd(held)).status, "completed");
  await app.click("Follow the action");
});

test("the operator signs in on a handoff, with a native list and a dialog, and no key is recorded", async (t) => {
  const login = `<h1>Sign in</h1><form method="post" action="/login" onsubmit="return confirm('Sign in here?')">
    <input name="user" ${getPositionStyle(100)}><input name="password" type="password" ${getPositionStyle(160)}>
    <select name="branch" ${getPositionStyle(220)}><option>North<option>South</select><button ${getPositionStyle(280)}>Sign in</button></form>`;
  const { site, agent } = await openSite(t, {
    "/": login,
    "POST /login": redirect("/home"),
    "/home": "<h1>Welcome</h1>",
  });
  const before = await agent.findRef("button", "Sign in");
  const run = await agent.run(
    { handoff: "Please sign in" },
    { waitFor: { text: "Welcome" } },
  );
  await app.waitForText("Please sign in");
  await app.click("Take over");
  await waitUntil(() => app.find("Keys go to the page"));
  await app.assertAccessible();

  await app.pointAtPage(200, 120);
  await app.type("quillon");
  // Inserts text with no key events, like an input method or a paste.
  await app.execute(() => document.execCommand("insertText", false, "山田"));
  await app.press(KEY.tab);
  await app.type("zebra9lantern");
  await app.pointAtPage(200, 240);
  await app.click("Option:South");
  await app.pointAtPage(200, 300);
  await app.waitForText("Sign in here?");
  await app.click("OK");
  const sent = Object.fromEntries(
    new URLSearchParams((await site.waitForRequest("POST /login")).body),
  );
  assert.deepEqual(sent, {
    user: "quillon山田",
    password: "zebra9lantern",
    branch: "South",
  });

  await site.waitForRequest("/home");
  await app.press(KEY.control, KEY.shift, "h");
  assert.equal((await agent.waitForEnd(run)).status, "completed");
  assert.equal((await agent.run({ click: before })).status, "failed");
  const files = readdirSync(app.dataDir, { withFileTypes: true }).filter(
    (entry) => entry.isFile(),
  );
  for (const { name } of files)
    assert.doesNotMatch(
      readFileSync(join(app.dataDir, name), "latin1"),
      /quillon|zebra9lantern/,
      name,
    );
});

test("in a take-over the wheel scrolls, and a date is picked in the window", async (t) => {
  const site = await startSite(t, {
    "/": `<body style="height:3000px" onscroll="fetch('/scrolled')"><input type="date" ${getPositionStyle(100)} onclick="showPicker()" onchange="fetch('/day?is=' + value)">`,
  });
  await app.openSession(site.url);
  await app.pointAtPage(200, 120);
  await app.waitForText("Choose a date");
  await app.execute(
    () => void (document.querySelector("dialog input").value = "2031-04-05"),
  );
  await app.click("Set");
  assert.equal(
    (await site.waitForRequest("/day")).query.get("is"),
    "2031-04-05",
  );
  await app.wheel(400, 300);
  await site.waitForRequest("/scrolled");
  await app.click("Close the session");
  await app.waitForAbsence("Session of You");
});

test("in a take-over a popup comes forward with its own dialog, and the keyboard alone works both and the address", async (t) => {
  const site = await startSite(t, {
    "/": `<button onclick="window.open('/popup')">More</button><img src="/slow">`,
    // The live view appears before the page has loaded, while the dialog that opened it is still visible.
    "/slow": () =>
      waitUntil(() =>
        app.execute(() => Boolean(document.querySelector(".input-overlay"))),
      ).then(() => ""),
    "/popup": `<title>Second</title><body onkeydown="fetch('/key/' + event.key); if (event.key === 'q') fetch('/said/' + prompt('Your branch?'))">`,
    "/typed": "<p>Typed",
  });
  await app.openSession(site.url);
  await app.press(KEY.tab);
  await app.press(KEY.enter);
  await waitUntil(() =>
    app.execute(() =>
      document
        .querySelector(".tab[aria-current=true]")
        .textContent.includes("Second"),
    ),
  );
  await app.waitForPageFocus();
  await app.type("q");
  await app.waitForText("Your branch?");
  await app.type(`west${KEY.enter}`);
  await site.waitForRequest("/said/west");
  await app.waitForPageFocus();
  await app.type("z");
  await site.waitForRequest("/key/z");
  await app.press(KEY.f6);
  await app.press(KEY.control, "a");
  await app.type(`${site.url}/typed${KEY.enter}`);
  await site.waitForRequest("/typed");
  await app.click("Close the session");
  await app.waitForAbsence("Session of You");
});

test("a profile that the operator signed in to keeps its login for an agent", async (t) => {
  const signIn = (_, response) =>
    void response
      .writeHead(200, { "set-cookie": "who=operator; Max-Age=3600" })
      .end("Signed in");
  const site = await startSite(t, { "/": signIn, "/account": "<p>Account" });
  await app.press(KEY.control, "n");
  await app.fill("Address", site.url);
  await app.fill("Profile", "work");
  await app.assertAccessible();
  await app.click("Open");
  await app.waitForText("You have control");
  await app.click("Done");
  await app.waitForAbsence("Session of You");
  await (
    await app.createAgent(t, { profile: "work" })
  ).runOrThrow({ goto: `${site.url}/account` });
  assert.equal(site.listRequests("/account")[0].headers.cookie, "who=operator");
});

test("a pasted plan is checked, runs with no agent, and is found in the history", async (t) => {
  const site = await startSite(
    t,
    { "/": "<script>console.error('No stock feed')</script><h1>Shelf</h1>" },
    { host: "localhost" },
  );
  await app.press(KEY.control, "o");
  await app.fill("Plan", `[{"gotto": "x"}]`);
  await app.click("Run");
  await app.waitForText("gotto");
  await app.fill(
    "Plan",
    JSON.stringify([{ goto: site.url }, { waitFor: "h1" }]),
  );
  await app.click("Run");
  await site.waitForRequest("/");

  await app.click("History");
  await app.fill("Site", `localhost:${site.port}`);
  await app.choose("Status", "Completed");
  await waitUntil(
    () =>
      app.execute(
        () => document.querySelectorAll("main .list-item").length === 1,
      ),
    "one run",
  );
  await app.assertAccessible();
  await app.click("Run:");
  await app.click("Step:");
  await app.waitForText("Prepared", "Dispatched", "No stock feed");
  await app.assertAccessible();
  await app.click("Ledger");
  await app.waitForText("Withdrawn");
  await app.assertAccessible();
});
