// Usage: node packaging/smoke.mjs COMMAND...
// COMMAND opens an installed Holdpoint's demo. This plays the operator through the checkout, and judges at the shop.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { Operator } from "../tests/support/clients.mjs";
import { findFreePort } from "../tests/support/port.mjs";
import { waitUntil } from "../tests/support/wait.mjs";

const port = await findFreePort();
const token = randomUUID();
const [command, ...args] = process.argv.slice(2);
const env = { ...process.env, HOLDPOINT_OPERATOR_TOKEN: token };
const app = spawn(command, [...args, "--port", String(port)], {
  env,
  stdio: ["ignore", "inherit", "inherit"],
});
process.on("exit", () => app.kill("SIGKILL"));
app.on("exit", (status, signal) =>
  assert.fail(`${command} ended early (${status ?? signal})`),
);

const operator = new Operator({ url: `http://127.0.0.1:${port}` }, token);
// The command may have to build Holdpoint first.
await waitUntil(
  () => operator.listCards().catch(() => false),
  "the app to start",
  90 * 60_000,
);
const card = await operator.waitForCard();
const countOrders = async () => {
  const page = await fetch(
    `http://127.0.0.1:${new URL(card.facts.url).port}/orders`,
  );
  return Number(/class="tally"><b>(\d+)/.exec(await page.text())[1]);
};
assert.equal(card.facts.control, "Place order");
assert.equal(await countOrders(), 0);
await operator.approve(card);
// The next card is the transfer's, so the checkout is over.
await operator.waitForCard();
assert.equal(await countOrders(), 1);
console.log("The shop had no order before the approval, and one after it.");
process.exit(0);
