// Two people use the console over TLS, on a phone and on a desktop. The tests share them, and run in order.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { text } from "node:stream/consumers";
import { after, afterEach, describe, before, test } from "node:test";
import {
  findFreePort,
  json,
  startApp,
  startSite,
  waitUntil,
} from "../support/index.mjs";
import { getCertificate, tlsSkipReason } from "../support/tls.mjs";
import {
  addApprover,
  requestTransfer,
  setThreshold,
  startBank,
  TRANSFERS,
} from "./bank.mjs";
import { DESKTOP, Device, launchBrowser, PHONE } from "./devices.mjs";

/** Forwards TCP connections to `port`, until the test cuts them. */
async function startForwarder(scope, port) {
  const sockets = new Set();
  const forwarder = { isConnected: true };
  const server = createServer((client) => {
    if (!forwarder.isConnected) return client.destroy();
    const upstream = connect(port, "127.0.0.1");
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(from);
      from.on("error", () => {}).on("close", () => to.destroy());
      from.pipe(to);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  forwarder.url = `https://localhost:${server.address().port}`;
  forwarder.disconnect = () => {
    forwarder.isConnected = false;
    for (const socket of sockets) socket.destroy();
  };
  scope.after(() => server.close() && forwarder.disconnect());
  return forwarder;
}

const CHALLENGE_PAGE = `<title>Bank</title>
  <form method="post" action="/3ds/verify">
    <input name="otp" autocomplete="one-time-code" aria-label="One-time code" style="width: 100%; height: 70vh; font-size: 80px">
    <h1>3-D Secure: enter the code that we sent you</h1><button>Confirm</button>
  </form>`;

describe("the console", { skip: tlsSkipReason }, () => {
  const cleanups = [];
  const scope = { after: (cleanup) => cleanups.unshift(cleanup) };
  let app, forwarder, browser, phone, desktop;

  const createLink = async (id) =>
    (await app.operator.post(`/v1/approvers/${id}/pairing`)).url;

  async function raiseCard(t, transfer, routes) {
    const bank = await startBank(t, routes);
    const agent = await app.createAgent(t, { agent: "Invoices" });
    const run = await requestTransfer(agent, bank, transfer);
    const card = await agent.waitForCard();
    return { bank, agent, card, waitForEnd: () => agent.waitForEnd(run) };
  }

  before(async () => {
    const port = await findFreePort();
    forwarder = await startForwarder(scope, port);
    const { certificatePath, keyPath } = getCertificate();
    app = await startApp(scope, {
      args: [
        `--console=127.0.0.1:${port}`,
        `--console-url=${forwarder.url}`,
        `--console-cert=${certificatePath}`,
        `--console-key=${keyPath}`,
      ],
    });
    await setThreshold(app, "EUR", "1000.00");
    browser = await launchBrowser(scope);
    phone = await Device.open(browser, PHONE);
    desktop = await Device.open(browser, DESKTOP);
  });
  afterEach(() =>
    [phone, desktop].forEach((device) => device.assertNoErrors()),
  );
  after(async () => {
    for (const cleanup of cleanups) await cleanup();
  });

  test("the owner pairs a phone, adds a person and pairs their desktop", async () => {
    await phone.page.goto(forwarder.url);
    await phone.waitForText("This device is not paired");
    await phone.auditState("unpaired");
    const ownerLink = await createLink("owner");
    await phone.pair(ownerLink, "Owner phone");
    await phone.auditState("idle");
    const [cookie] = await phone.page.context().cookies();
    assert(cookie.secure && cookie.httpOnly && cookie.sameSite === "Strict");

    await phone.openSettings("People");
    await phone.press("Add person…");
    await phone.page.getByLabel("Name").fill("Treasurer");
    await phone.auditState("add-person");
    await phone.press(/^Add$/);
    await phone.press("Pair a device of Treasurer");
    const link = await phone.page
      .getByRole("textbox", { name: "Pairing link" })
      .inputValue();
    await phone.auditState("pairing-link");
    await desktop.pair(link, "Office desktop");
    await phone.waitForText("Office desktop is paired");
    await phone.press("Close");
    await phone.auditState("people");

    const stranger = await Device.open(browser, PHONE);
    await stranger.submitPairingForm(ownerLink, "Another phone");
    await stranger.waitForText("expired or was already used");
    await stranger.auditState("used-link");
    stranger.assertNoErrors();
    await stranger.page.close();
  });

  test("one person approves within the threshold, and the link alone decides nothing", async (t) => {
    const { bank, card, waitForEnd } = await raiseCard(t, { amount: "42.50" });
    await phone.openLink(card);
    await phone.waitUntilEnabled(/^Approve.*42\.50/);
    await phone.auditState("card");
    assert.equal(bank.writes.length, 0);
    await phone.press(/^Approve/);
    assert.equal((await waitForEnd()).status, "completed");
    assert.equal(bank.listRequests(TRANSFERS).length, 1);
  });

  test("two people approve above the threshold, and the export names both", async (t) => {
    const { bank, card, waitForEnd } = await raiseCard(t, { amount: "4800" });
    await phone.press("Queue");
    await phone.getButton(/^Waiting/).waitFor();
    await phone.auditState("queue");
    await phone.press(/^Waiting/);
    await phone.press(/^Approve/);
    await desktop.openLink(card);
    await desktop.waitForText("Needs a second approver");
    await phone.auditState("first-approval");
    await desktop.auditState("desktop-second-approval");
    assert(await phone.getButton(/^Approve/).isDisabled());
    assert.equal(bank.writes.length, 0);
    await desktop.press(/^Approve/);
    assert.equal((await waitForEnd()).status, "completed");
    assert.equal(bank.listRequests(TRANSFERS).length, 1);

    await phone.press("Ledger");
    await phone.waitForText(/4,?800/);
    await phone.auditState("ledger");
    const download = phone.page.waitForEvent("download");
    await phone.press("Export as CSV");
    const csv = await text(await (await download).createReadStream());
    assert.match(csv, /Owner \| Treasurer.*Owner phone \| Office desktop/);
  });

  test("a batch whose total is above the threshold needs both people", async (t) => {
    const bank = await startBank(t);
    const agent = await app.createAgent(t, { agent: "Invoices" });
    const payments = ["600.00", "700.00"].map((amount) => ({
      payee: "Aspen Timber",
      amount,
      currency: "EUR",
    }));
    const batch = await app.api.post("/v1/batches", {
      session: agent.session,
      site: bank.url,
      payments,
    });
    await phone.openLink(batch);
    await phone.waitForText("Needs two approvers");
    await phone.auditState("batch");
    await phone.press(/^Approve.*1,?300/);
    await desktop.openLink(batch);
    await desktop.waitForText("Needs a second approver");
    await desktop.press(/^Approve.*1,?300/);
    await waitUntil(async () => (await agent.listCards()).length === 0);
    const run = await requestTransfer(agent, bank, { amount: "600.00" });
    assert.equal(run.status, "completed");
    assert.equal(bank.writes.length, 1);
  });

  test("a viewer cannot decide, and one denial ends a card", async (t) => {
    const { bank, card, waitForEnd } = await raiseCard(t, { amount: "5000" });
    const viewer = await Device.open(browser, PHONE);
    t.after(() => viewer.page.close());
    const { id } = await addApprover(app, "Auditor", "viewer");
    await viewer.pair(await createLink(id), "Audit phone");
    await viewer.openLink(card);
    await desktop.openLink(card);
    await desktop.press(/^Approve/);
    await viewer.waitForText("Needs a second approver");
    await viewer.auditState("viewer");
    viewer.assertNoErrors();
    assert(await viewer.getButton(/^Deny/).isDisabled());
    await phone.openLink(card);
    await phone.press(/^Deny/);
    assert.equal((await waitForEnd()).code, "APPROVAL_DENIED");
    assert.equal(bank.writes.length, 0);
  });

  test("a viewer has no enabled control that changes anything", async (t) => {
    const { card } = await raiseCard(t, { amount: "30.00" });
    const viewer = await Device.open(browser, PHONE);
    t.after(() => viewer.page.close());
    const { id } = await addApprover(app, "Bookkeeper", "viewer");
    await viewer.pair(await createLink(id), "Office phone");
    const controls = new Set();
    const collectControls = async () => {
      for (const name of await viewer.listEnabledControls()) controls.add(name);
    };
    await viewer.openLink(card);
    await viewer.getButton(/^Deny/).waitFor();
    await collectControls();
    await viewer.press("Watch the page");
    await viewer.getButton("Take over").waitFor();
    await collectControls();
    await viewer.press("Queue");
    await viewer.getButton(/^Waiting/).waitFor();
    await collectControls();
    for (const section of [
      "General",
      "Rules",
      "Sites",
      "Profiles",
      "Secrets",
    ]) {
      await viewer.openSettings(section);
      await viewer.waitForText("Only an admin can change these settings.");
      await collectControls();
    }
    await viewer.auditState("viewer-settings");
    viewer.assertNoErrors();
    assert(controls.has("Details") && controls.has("Appearance"));
    const changes =
      /^(Approve|Deny|Reason|Limit|Stop|Pause|Run |Open a|Close the|Take over|Add|New|Import|Test|Keep|A card|A step|Pro)/;
    assert.deepEqual(
      [...controls].filter((name) => changes.test(name)),
      [],
    );
  });

  test("a toast covers no part of a phone's card, and moves no button", async (t) => {
    const { card } = await raiseCard(t, { amount: "31.00" });
    await phone.openLink(card);
    await phone.waitUntilEnabled(/^Approve.*31\.00/);
    // The toast is timed, so it is raised and measured in the page.
    const layout = await phone.page.evaluate(async () => {
      const getBounds = (selector) =>
        document.querySelector(selector).getBoundingClientRect();
      const initialButtonTop = getBounds(".decision-buttons").top;
      // A release with no press is ignored, with a toast.
      document
        .querySelector(".decision-buttons > button")
        .dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 1 }));
      while (!document.querySelector(".toast"))
        await new Promise(requestAnimationFrame);
      return {
        isCovered: getBounds(".toast").bottom > getBounds(".card").top,
        buttonShift: getBounds(".decision-buttons").top - initialButtonTop,
      };
    });
    await phone.auditState("card-toast");
    assert.deepEqual(layout, { isCovered: false, buttonShift: 0 });
  });

  test("a phone answers a challenge in a take-over, and verifies the outcome", async (t) => {
    const { bank, agent, card, waitForEnd } = await raiseCard(
      t,
      { amount: "60.00", timeout: 3000 },
      {
        [TRANSFERS]: CHALLENGE_PAGE,
        "POST /3ds/verify": "<h1>Transfer sent</h1>",
      },
    );
    await app.operator.approve(card);
    const outcome = await waitUntil(async () =>
      (await agent.listOutcomes()).find(({ challenge }) => challenge),
    );
    // A step that still waits would verify the result itself.
    assert.equal((await waitForEnd()).status, "outcome_unknown");
    await phone.openLink(outcome);
    await phone.waitUntilEnabled("Take over to answer it");
    await phone.auditState("challenge");
    await phone.press("Take over to answer it");
    await phone.page.locator(".input-overlay").tap();
    await phone.page.getByLabel("Text for the page").fill("482913");
    await phone.auditState("take-over");
    await phone.press(/^Type$/);
    await phone.press("Press Enter");
    const { body } = await bank.waitForRequest("POST /3ds/verify");
    assert.equal(body, "otp=482913");
    await phone.press("Hand back");
    await phone.press(/^Verify/);
    await waitUntil(async () => (await agent.listOutcomes()).length === 0);
    assert.equal(bank.listRequests(TRANSFERS).length, 1);
  });

  test("both devices reconnect after a dropped connection and a restart", async (t) => {
    await phone.press("Queue");
    forwarder.disconnect();
    await phone.waitForText("Reconnecting…");
    await phone.auditState("reconnecting");
    const first = await raiseCard(t, { amount: "11.00" });
    forwarder.isConnected = true;
    await phone.press(/^Waiting.*11\.00/);
    await phone.press(/^Approve.*11\.00/);
    assert.equal((await first.waitForEnd()).status, "completed");

    await app.stop("SIGKILL");
    await desktop.waitForText("Reconnecting…");
    await app.start();
    const second = await raiseCard(t, { amount: "12.00" });
    await desktop.press(/^Approve.*12\.00/);
    assert.equal((await second.waitForEnd()).status, "completed");
    for (const { bank } of [first, second]) assert.equal(bank.writes.length, 1);
  });

  test("a failing webhook is shown until it delivers", async (t) => {
    let status = 500;
    const server = await startSite(t, {
      "POST /topic": () => json({}, status),
    });
    await phone.openSettings("Remote");
    await phone.press("Set webhook…");
    await phone.page.getByLabel("URL").fill(`${server.url}/topic`);
    await phone.auditState("webhook");
    await phone.press("Save");
    await phone.getButton("Send test").waitFor();
    await raiseCard(t, { amount: "13.00" });
    const alert = phone.page.getByText("could not be delivered to 127.0.0.1");
    await alert.waitFor();
    await phone.auditState("remote");
    status = 200;
    await alert.waitFor({ state: "hidden" });
    await app.operator.call("DELETE", "/v1/webhook");
  });

  test("an admin creates an agent's token, and reads the history", async () => {
    await phone.openSettings("Agents");
    await phone.press("Add agent…");
    await phone.page.getByLabel("Name").fill("Travel");
    await phone.press(/^Add$/);
    const token = await phone.page
      .getByRole("textbox", { name: "Token" })
      .inputValue();
    await phone.auditState("agent-token");
    const headers = { authorization: `Bearer ${token}` };
    const { body } = await app.api.request(
      "GET",
      "/v1/runs",
      undefined,
      headers,
    );
    assert.deepEqual(body, []);
    await phone.press("Close");
    await phone.auditState("agents");
    await phone.press("History");
    await phone.getButton(/Send money|button/).waitFor();
    await phone.auditState("history");
    await phone.press(/Send money|button/);
    await phone.auditState("debugger");
  });

  test("a revoked device is signed out at once, and its approval is discarded", async (t) => {
    const { bank, agent, card } = await raiseCard(t, { amount: "7000" });
    await desktop.openLink(card);
    await desktop.press(/^Approve.*7,?000/);
    await desktop.waitForText("Needs a second approver");
    await phone.openSettings("People");
    await phone.press("Revoke Office desktop");
    await phone.press(/^Revoke$/);
    await desktop.waitForText("This device is not paired");
    await waitUntil(async () => (await agent.waitForCard()).version === 2);
    await app.operator.approve(card);
    assert.equal((await agent.waitForCard()).approvals.length, 1);
    assert.equal(bank.writes.length, 0);

    await phone.openSettings("Remote");
    await phone.press("Sign out…");
    await phone.press(/^Sign out$/);
    await phone.waitForText("This device is not paired");
  });
});
