// Every state of the window, at its minimum and a large size, light and dark, with long and right-to-left text.
// If HOLDPOINT_SCREENSHOTS names a directory, a screenshot of each state is saved there.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, beforeEach, test } from "node:test";
import { startSite } from "../support/index.mjs";
import {
  getPositionStyle,
  renderPostingPage,
  SEND,
  renderTransferPage,
} from "./pages.mjs";
import { KEY, startWindow } from "./window.mjs";

const app = await startWindow({ after });
beforeEach(() => app.clearQueue());
const screenshots = process.env.HOLDPOINT_SCREENSHOTS;

const LONG =
  "Vereinigte Überseespeditionsgesellschaftsniederlassung Nordwest und Partner, Abteilung Rechnungswesen";
const RTL = "شركة النور للتجارة العامة والمقاولات";

/** Runs in the window. Returns the elements that are clipped horizontally or overflow it, with no ellipsis or scrolling. */
function findOverflowingElements() {
  const isClipping = (element) => {
    const { overflowX, textOverflow } = getComputedStyle(element);
    return (
      overflowX === "hidden" &&
      textOverflow !== "ellipsis" &&
      element.scrollWidth > element.clientWidth + 1
    );
  };
  const meant =
    ".visually-hidden, .screenshot, .screenshot *, .fingerprint-overlay, input, select, textarea";
  return [...document.querySelectorAll("*")]
    .filter((element) => !element.matches(meant) && isClipping(element))
    .map((element) => element.className || element.tagName);
}

async function assertLayout(name) {
  for (const [width, height, checked] of [
    [1920, 1080, "dark"],
    [1024, 640, "light"],
  ]) {
    await app.resize(width, height);
    for (const theme of screenshots ? ["light", "dark"] : [checked]) {
      await app.execute(
        (expected) => void (document.documentElement.dataset.theme = expected),
        theme,
      );
      await app.waitForPaint();
      if (screenshots)
        writeFileSync(
          join(screenshots, `${name}-${width}-${theme}.png`),
          app.screenshot(),
        );
      else await app.assertAccessible();
    }
    assert.deepEqual(
      await app.execute(findOverflowingElements),
      [],
      `${name} at ${width}`,
    );
  }
}

async function raiseCard(
  t,
  page,
  step = SEND,
  routes = {},
  name = "Bookkeeper",
) {
  const site = await startSite(t, { "/": page, ...routes });
  const agent = await app.createAgent(t, { agent: name });
  return { site, agent, run: await agent.run({ goto: site.url }, step) };
}

const CHECKOUT = `<title>${LONG}</title><body style="font:18px sans-serif;margin:60px 300px"><h1>Review your transfer</h1>
  <form method="post" action="/transfers"><input type="hidden" name="account" value="77">
  <p><label>Payee <input name="payee" size="50" value="${RTL}"></label><p><label>Amount <input name="amount" value="1,204,250.00"></label> EUR
  <p><label>Reference for ${LONG} <input name="reference" value="${LONG}"></label><p><button>Send money</button></form>`;

test("first launch, and every pane while it is empty", async () => {
  await assertLayout("welcome");
  for (const [button, name, ...leave] of [
    ["Open a session", "open-session", "Cancel"],
    ["Run a plan", "run-plan", "Cancel"],
    ["History", "history-empty"],
    ["Ledger", "ledger-empty"],
    ["Settings", "settings-general"],
    ...["Limits", "Rules", "Sites", "Profiles", "Secrets", "Agents"].map(
      (part) => [part, `settings-${part.toLowerCase()}`],
    ),
  ]) {
    await app.click(button);
    await assertLayout(name);
    for (const element of leave) await app.click(element);
  }
  await app.click("Live");
});

test("each kind of card, and its receipt", async (t) => {
  const first = await raiseCard(
    t,
    CHECKOUT,
    { ...SEND, note: LONG },
    { "POST /transfers": "Received" },
    LONG.slice(0, 60),
  );
  await app.waitForText("New payee");
  await assertLayout("card-before-input");
  await app.click("Approve");
  await first.agent.waitForEnd(first.run);
  await first.agent.run({ goto: first.site.url }, SEND);
  await app.waitForText("A repeat");
  await assertLayout("card-repeat");
  await app.click("Deny");

  await raiseCard(
    t,
    renderPostingPage("Go", "/widgets/frobnicate", { level: 3, title: LONG }),
    { click: "button" },
  );
  await app.click("Reason or rule");
  await app.choose("From now on", "Always deny");
  await assertLayout("card-held-request");
  await app.click("Deny");

  await raiseCard(t, "<h1>Inbox</h1>", {
    eval: `fetch("/messages/7", { method: "DELETE" })`,
  });
  await app.waitForText("own script");
  await assertLayout("card-script");
  await app.click("Deny");
  await app.click("Ledger");
  await assertLayout("receipts");
  await app.click("Receipt:");
  await assertLayout("receipt");
  await app.press(KEY.escape);
  await app.click("Settings");
  await app.click("Rules");
  await assertLayout("settings-rules-made");
  await app.click("Live");
});

test("a refused click, in the timeline and the debugger", async (t) => {
  const renderRow = (name) =>
    `<tr><td>${name}<td>Invoice<td><button>Open</button>`;
  const page = `<body style="font:20px sans-serif;margin:80px"><h1>Clients</h1><table cellpadding="10">${["Beech", RTL, LONG].map(renderRow).join("")}</table>
    <script>console.error("${LONG}"); fetch("/change").then(() => (document.querySelector("td").textContent = "Eve"))</script>`;
  const change = {};
  const { agent } = await raiseCard(
    t,
    page,
    { waitFor: "td" },
    { "/change": () => new Promise((resolve) => (change.resolve = resolve)) },
  );
  const ref = await agent.findRef("button", "Open");
  await app.click("Show fingerprints");
  await app.waitForText(ref.slice(1));
  change.resolve("now");
  await agent.runOrThrow({ waitFor: { text: "Eve" } });
  assert.equal(
    (await agent.run({ click: ref, note: "Open Beech's invoice" })).code,
    "STALE_ELEMENT",
  );
  await app.waitForText("See why");
  await assertLayout("refusal");
  await app.click("See why");
  await app.waitForText("When observed");
  await assertLayout("debugger-refusal");
  await app.click("Leave the debugger");
  await agent.runOrThrow({ click: await agent.findRef("button", "Open") });
  await app.click("History");
  await assertLayout("history");
  await app.click("Run:");
  await app.waitForText("Look-alikes");
  await assertLayout("debugger-click");
  await app.click("Live");
});

test("a handoff, and a take-over with the page's list and dialog", async (t) => {
  const page = `<select ${getPositionStyle(100)}><option>${LONG}<option>${RTL}</select><button ${getPositionStyle(200)} onclick="confirm('${RTL}')">Ask</button>`;
  await raiseCard(t, page, { handoff: `Please sign in to ${LONG}` }).then(() =>
    app.waitForText("Take-over requested"),
  );
  await assertLayout("handoff");
  await app.click("Take over");
  await app.pointAtPage(200, 120);
  await app.waitForText("Choose from");
  await assertLayout("take-over-list");
  await app.click("Close");
  await app.pointAtPage(200, 220);
  await app.waitForText("The page asks");
  await assertLayout("take-over-dialog");
  await app.click("OK");
  await app.click("Hand back");
});

test("a stalled step, a wrong setting, and a browser that crashed", async (t) => {
  const page = `<script>fetch("/blip/zork", { method: "POST", body: "a=1" }); new WebTransport("https://" + location.host)</script>`;
  await raiseCard(t, page, { waitFor: { text: "Loaded" }, timeout: 1500 });
  await app.waitForText("This step stalled");
  await assertLayout("stalled");
  app.crashBrowser();
  await app.waitForText("crashed");
  await assertLayout("crashed");

  await app.click("Settings");
  await app.fill("Proxy", `http://me:word@127.0.0.1${KEY.enter}`);
  await app.waitForText("HOLDPOINT_PROXY");
  await assertLayout("setting-refused");
  await app.click("Live");
  await app.click("Run a plan");
  await app.fill("Plan", `[{"gotto": "x"}]`);
  await app.click("Run");
  await app.waitForText("Did you mean");
  await assertLayout("plan-refused");
  await app.click("Cancel");
});

test("an unknown outcome with a challenge, and then twenty sessions", async (t) => {
  const challenge = `<h1>Confirm this payment</h1><label>Verification code <input autocomplete="one-time-code"></label>`;
  const { site, agent } = await raiseCard(t, CHECKOUT, SEND, {
    "POST /transfers": challenge,
  });
  await app.click("Approve");
  await app.waitForText("A challenge is waiting");
  await assertLayout("outcome-challenge");
  await agent.close();
  await app.waitForText("Its tab is closed");
  assert(!(await app.find("Verify")));
  await assertLayout("outcome-closed");
  await app.click("Settle");
  await assertLayout("settle");
  await app.click("Cancel");

  await app.pointAt(400, 20, { hover: true });
  for (let index = 0; index < 16; index++)
    await app.createAgent(t, {
      agent: [`Scout ${index}`, RTL, LONG.slice(0, 60)][index % 3],
    });
  await raiseCard(t, "<h1>Sign in</h1>", { handoff: "A CAPTCHA" });
  for (const payee of ["Sycamore Brewery", LONG, RTL])
    await raiseCard(t, renderTransferPage(payee, "19.00"));
  await app.waitForText("Sessions · 20", "5 waiting");
  await assertLayout("twenty");
  await app.click("Stop everything");
  await assertLayout("stop");
  await app.click("Stop everything");
  await app.waitForText("Resume 20 sessions");
  await assertLayout("stopped");
  assert.equal(site.writes.length, 1);
});
