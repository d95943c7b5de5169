// Runs checkout.json against the shop at the URL given. Needs HOLDPOINT_URL and HOLDPOINT_AGENT_TOKEN.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";

/** @param {string} path @param {object} body @param {Record<string, string>} headers */
async function post(path, body, headers = {}) {
  const response = await fetch(process.env.HOLDPOINT_URL + path, {
    method: "POST",
    headers: {
      authorization: `Bearer ${process.env.HOLDPOINT_AGENT_TOKEN}`,
      ...headers,
    },
    body: JSON.stringify(body),
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(`${reply.code}: ${reply.reason}`);
  return reply;
}

const text = readFileSync(new URL("checkout.json", import.meta.url), "utf8");
const plan = JSON.parse(text.replace("https://shop.example", process.argv[2]));

// Sent again with the same key, this request gets the same run and orders nothing twice.
let run = await post(
  "/v1/run",
  { ...plan, waitMs: 30_000 },
  { "idempotency-key": randomUUID() },
);
if (run.status === "awaiting_approval")
  console.error("Approve or deny the order in the Holdpoint window.");
// A person may take longer than fetch waits for one reply.
while (["running", "awaiting_approval"].includes(run.status)) {
  run = await post(`/v1/runs/${run.id}/wait`, {
    waitMs: 60_000,
    throughApproval: true,
  });
}

if (run.status === "outcome_unknown") {
  // The order may have been placed, so look for the confirmation. Never click again.
  const verified = await post(`/v1/sessions/${run.session}/verify`, {
    timeout: 30_000,
  });
  if (verified.status === "completed")
    run = await post(`/v1/runs/${run.id}/resume`, {});
}

if (run.status !== "completed") throw new Error(`${run.status}: ${run.reason}`);
console.log(run.values.confirmation);
