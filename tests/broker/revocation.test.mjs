import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startApp } from "../support/index.mjs";
import {
  runAndApprove,
  openBank,
  createDeferredRoute,
  PAY,
  formatResult,
  renderReviewPage,
} from "./bank.mjs";

const app = await startApp({ after });

const sendCommand = (command) => (agent) =>
  app.operator.post(`/v1/sessions/${agent.session}/control`, { command });
const REVOCATIONS = {
  "the operator's stop": sendCommand("stop"),
  "a take-over": sendCommand("take_over"),
  "the agent's stop": (_, run) => app.api.post(`/v1/runs/${run.id}/stop`),
};

for (const [name, revoke] of Object.entries(REVOCATIONS)) {
  test(`${name} revokes the unused approval of a run that has ended`, async (t) => {
    const delay = createDeferredRoute();
    const script = `<script>const delay = fetch("/delay")</script>`;
    const page =
      renderReviewPage(
        "Send money",
        `show("Transfer sent"); delay.then(() => send())`,
      ) + script;
    const { site, agent } = await openBank(t, app, {
      "/": page,
      "/delay": delay.route,
    });
    const run = await runAndApprove(agent, { ...PAY, timeout: 30_000 });
    assert.equal(formatResult(run), "completed");
    await revoke(agent, run);
    delay.answer();
    assert.deepEqual(
      [(await agent.waitForCard()).stage, site.writes.length],
      ["on_the_wire", 0],
    );
  });

  for (const label of ["Send money", "Continue"]) {
    test(`${name} closes the open card of "${label}"`, async (t) => {
      const { site, agent } = await openBank(t, app, {
        "/": renderReviewPage(label),
      });
      const run = await agent.run(PAY);
      const card = await agent.waitForCard();
      await revoke(agent, run);
      await assert.rejects(app.operator.approve(card), /404/);
      assert.deepEqual(
        [formatResult(await agent.waitForEnd(run)), site.writes.length],
        ["failed STOPPED", 0],
      );
    });
  }
}

test("stopping an earlier run leaves the card of the active run open", async (t) => {
  const { agent } = await openBank(t, app, {
    "/": renderReviewPage("Send money"),
  });
  const earlierRun = await agent.runOrThrow({ waitFor: "#go" });
  const run = await agent.run(PAY);
  await app.api.post(`/v1/runs/${earlierRun.id}/stop`);
  await app.operator.approve(await agent.waitForCard());
  assert.equal(formatResult(await agent.waitForEnd(run)), "completed");
});

test("a denial cannot create an allow rule, and its card stays open", async (t) => {
  const { agent } = await openBank(t, app, {
    "/": renderReviewPage("Continue"),
  });
  await agent.run(PAY);
  await assert.rejects(
    app.operator.deny(await agent.waitForCard(), { remember: "allow" }),
    /INVALID_REQUEST/,
  );
  assert.deepEqual(
    [
      (await app.operator.get("/v1/policy")).rules,
      (await agent.listCards()).length,
    ],
    [[], 1],
  );
});
