// A held request is released only after its page has been read again.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startApp } from "../support/index.mjs";
import {
  openBank,
  createDeferredRoute,
  PAY,
  formatResult,
  renderReviewPage,
  TRANSFERS,
} from "./bank.mjs";

const app = await startApp({ after });
const SLOW_PAY = { ...PAY, timeout: 60_000 };

/** Sends the transfer. Once `/cue` responds, a synchronous request blocks the page until `/block` responds. */
const BLOCKING_PAGE = renderReviewPage(
  "Continue",
  `send();
   fetch("/cue").then(() => {
     const request = new XMLHttpRequest();
     request.open("GET", "/block", false);
     request.send();
   });`,
);

test("a card stays open while its page is unresponsive, and can be approved afterwards", async (t) => {
  const [signalChange, block] = [createDeferredRoute(), createDeferredRoute()];
  const { site, agent } = await openBank(t, app, {
    "/": BLOCKING_PAGE,
    "/cue": signalChange.route,
    "/block": block.route,
    [TRANSFERS]: "",
  });
  const run = await agent.run(SLOW_PAY);
  const card = await agent.waitForCard();
  signalChange.answer();
  await site.waitForRequest("/block");

  await assert.rejects(app.operator.approve(card), /did not respond/);
  assert.equal(site.writes.length, 0);
  assert.equal((await agent.waitForCard()).id, card.id);

  block.answer();
  await app.operator.approve(card);
  assert.equal(formatResult(await agent.waitForEnd(run)), "completed");
  assert.equal(site.writes.length, 1);
});

test("a queued approval is void if its page is unresponsive when it reaches the front", async (t) => {
  const [signalChange, block, firstResponse] = [
    createDeferredRoute(),
    createDeferredRoute(),
    createDeferredRoute(),
  ];
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage("Continue"),
    "/second": BLOCKING_PAGE.replaceAll("Linden Bakery", "Alder Bakery"),
    "/cue": signalChange.route,
    "/block": block.route,
    [TRANSFERS]: firstResponse.route,
  });
  const secondAgent = await app.createAgent(t);
  const firstRun = await agent.run(SLOW_PAY);
  const secondRun = await secondAgent.run(
    { goto: `${site.url}/second` },
    SLOW_PAY,
  );
  await app.operator.approve(await agent.waitForCard());
  await site.waitForRequest(TRANSFERS);
  await app.operator.approve(await secondAgent.waitForCard());
  signalChange.answer();
  await site.waitForRequest("/block");

  firstResponse.answer();
  assert.equal(formatResult(await agent.waitForEnd(firstRun)), "completed");
  const endedRun = await secondAgent.waitForEnd(secondRun);
  block.answer();
  assert.equal(formatResult(endedRun), "failed APPROVAL_STALE");
  assert.equal(site.writes.length, 1);
});

test("a synchronous request can be approved while it blocks its page", async (t) => {
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage(
      "Continue",
      `const request = new XMLHttpRequest();
       request.open("POST", "/transfers", false);
       request.setRequestHeader("content-type", "application/json");
       request.send(JSON.stringify({ payee: "Linden Bakery", amount: "42.00" }));
       show("Transfer sent");`,
    ),
    [TRANSFERS]: "",
  });
  const run = await agent.run(SLOW_PAY);
  const card = await agent.waitForCard();
  assert.equal(card.stage, "on_the_wire");
  assert.equal(site.writes.length, 0);

  await app.operator.approve(card);
  assert.equal(formatResult(await agent.waitForEnd(run)), "completed");
  assert.equal(site.writes.length, 1);
});
