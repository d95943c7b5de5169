// Notifications, as the webhook's server receives them.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { json, startApp, startSite } from "../support/index.mjs";
import { requestTransfer, startBank } from "./bank.mjs";

const app = await startApp({ after }, { args: ["--console", "127.0.0.1:0"] });
const [, consoleUrl] = await app.waitForOutput(/console on (\S+)\s/);

async function raiseCard(t, webhook) {
  await app.operator.call("PUT", "/v1/webhook", webhook);
  const agent = await app.createAgent(t);
  await requestTransfer(agent, await startBank(t), { amount: "42.50" });
  return agent.waitForCard();
}

test("an ntfy message has a link and no details, and is retried", async (t) => {
  const statuses = [503, 302];
  const server = await startSite(t, {
    "POST /topic": () => json({}, statuses.shift() ?? 200),
  });
  const card = await raiseCard(t, {
    url: `${server.url}/topic`,
    format: "ntfy",
  });
  const { headers, body } = await server.waitForRequest("POST /topic", 3);
  assert.equal(headers.title, "Holdpoint: Approval needed");
  assert.equal(headers.click, `${consoleUrl}/#card=${card.id}`);
  assert.doesNotMatch(JSON.stringify(headers) + body, /42\.50|Aspen/);
});

test("a Slack message has the details only as plain text", async (t) => {
  const server = await startSite(t);
  const card = await raiseCard(t, {
    url: `${server.url}/hook`,
    format: "slack",
    includeDetails: true,
  });
  const { text, blocks } = JSON.parse(
    (await server.waitForRequest("POST /hook")).body,
  );
  assert.equal(
    text,
    `<${consoleUrl}/#card=${card.id}|Holdpoint: Approval needed>`,
  );
  assert.equal(blocks[1].text.type, "plain_text");
  assert.match(blocks[1].text.text, /42\.50.*Aspen Timber/);
});
