// A small bank for the broker's tests.
import { json, startSite } from "../support/index.mjs";

export const SENT = { expect: { text: "Transfer sent" } };
export const PAY = { click: "#go", ...SENT };
export const TRANSFERS = "POST /transfers";

/** `handler` is the button's script. `send()` posts the transfer and shows the result. */
export const renderReviewPage = (
  label,
  handler = "send()",
) => `<h1>Review</h1><p>To Linden Bakery, <span id="sum">42.00</span> EUR</p>
  <button id="go">${label}</button><p id="out"></p>
  <script>
    const show = (text) => (out.textContent = text);
    const post = (path, body, more) =>
      fetch(path, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body), ...more });
    const send = (more) => post("/transfers", { payee: "Linden Bakery", amount: "42.00" }, more)
      .then((reply) => show(reply.ok ? "Transfer sent" : "Declined"));
    go.onclick = () => { ${handler} };
  </script>`;

/** A route whose response is deferred until the test resolves it. */
export function createDeferredRoute() {
  const { promise: reply, resolve: answer } = Promise.withResolvers();
  return {
    route: () => reply,
    answer: (route = json({ ok: true })) => answer(route),
  };
}

/** Creates an agent on the bank's front page. Its pending outcomes are settled after test `t`, since ports are reused. */
export async function openBank(t, app, routes) {
  // Pages request these paths to report their progress to the test.
  const signals = Object.fromEntries(
    ["/changed", "/chattering", "/gone", "/over", "/refused"].map((path) => [
      path,
      json({}),
    ]),
  );
  const site = await startSite(t, { ...signals, ...routes });
  const agent = await app.createAgent(t);
  t.after(async () => {
    for (const outcome of await agent.listOutcomes().catch(() => []))
      await app.operator.settle(outcome, "happened");
  });
  await agent.runOrThrow({ goto: site.url });
  return { site, agent };
}

/** Runs steps, approves the one card that they open, and returns the ended run. */
export async function runAndApprove(agent, ...steps) {
  const run = await agent.run(...steps);
  if (run.status !== "awaiting_approval")
    throw new Error(`no card, but ${run.status} ${run.code}: ${run.reason}`);
  await agent.operator.approve(await agent.waitForCard());
  return agent.waitForEnd(run);
}

export const formatResult = ({ status, code }) =>
  code ? `${status} ${code}` : status;
