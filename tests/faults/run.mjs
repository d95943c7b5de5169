// The fault run: transfers against a failing bank, with the app killed at random moments. See docs/fault-run.md.
import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { waitUntil, startApp } from "../support/index.mjs";
import { protocols, createTrustingBrowser } from "../support/tls.mjs";
import { behaviours, transports, startBank, STEP_TIMEOUT_MS } from "./bank.mjs";
import { MandateIssuer } from "./mandates.mjs";
import { extendWithPlaywright } from "./playwright.mjs";

const AGENTS_PER_PROTOCOL = 2;
const DENIED_SHARE = 0.1;

/** The same seed gives the same transfers and faults. Timing still differs from run to run. */
const computeSeededRandom = (seed, ...description) =>
  createHash("sha256")
    .update(String([seed, description]))
    .digest()
    .readUInt32BE() /
  2 ** 32;

class FaultRun {
  transfers = new Map();
  submits = 0;
  kills = 0;
  /** Resolves when the app is up. */
  up = Promise.resolve();

  constructor(app, plan) {
    Object.assign(this, { app, plan });
    if (plan.mandates) this.mandates = new MandateIssuer(app);
  }

  nextTransfer(protocol) {
    const number = this.transfers.size;
    const drawRandom = (description) =>
      computeSeededRandom(this.plan.seed, number, description);
    const pickRandom = (description, choices) =>
      choices[Math.floor(drawRandom(description) * choices.length)];
    const transfer = {
      reference: `INV-${10_000 + number}`,
      amount: `${100 + number}.00`,
      payee: "Aspen Timber",
      protocol,
      transport: pickRandom("transport", Object.keys(transports)),
      // "Send money" is held before the click. "Continue" is held when its request is sent.
      label: pickRandom("label", ["Send money", "Continue"]),
      behaviour:
        drawRandom("healthy") < 0.25
          ? "answers"
          : pickRandom("behaviour", Object.keys(behaviours)),
      shouldApprove: drawRandom("approval") >= DENIED_SHARE,
      arrivals: 0,
      unapproved: 0,
    };
    this.transfers.set(transfer.reference, transfer);
    return transfer;
  }

  /** Sends transfers to one bank until the run ends, with a new session after each kill. */
  async pay(bank, protocol) {
    let agent, transfer;
    for (;;) {
      await this.up;
      const kills = this.kills;
      try {
        if (transfer) await this.reconcile(transfer);
        if (this.submits >= this.plan.submits && this.kills >= this.plan.kills)
          return;
        agent ??= await this.createAgent();
        transfer = this.nextTransfer(protocol);
        await this.mandates?.assignTransfer(
          transfer,
          agent,
          bank,
          (description) =>
            computeSeededRandom(
              this.plan.seed,
              transfer.reference,
              description,
            ),
        );
        await this.submit(agent, bank, transfer);
      } catch (error) {
        if (this.kills === kills) throw error;
      }
      if (this.kills !== kills) agent = undefined;
    }
  }

  createAgent() {
    return this.app.createAgent();
  }

  async submit(agent, bank, transfer) {
    const click = {
      click: "button",
      expect: { text: "Received" },
      timeout: STEP_TIMEOUT_MS,
    };
    await agent.runOrThrow(
      {
        goto: `${bank.url}/pay?invoice=${transfer.reference}`,
        timeout: 60_000,
      },
      { waitFor: "#ready", timeout: 60_000 },
    );
    if (this.mandates) {
      this.submits++;
      transfer.decided = true;
    }
    const started = await agent.run(click);
    transfer.run = started.id;
    const [card] = await agent.listCards();
    if (card && !this.mandates) {
      this.submits++;
      Object.assign(transfer, {
        decided: true,
        approved: transfer.shouldApprove,
      });
      await this.app.operator[transfer.shouldApprove ? "approve" : "deny"](
        card,
      );
    }
    transfer.mandateMiss = card?.mandateMiss;
    const run = await this.finish(agent, started);
    transfer.verified = run.status === "completed";
    if (run.status !== "outcome_unknown") return;
    transfer.queued = (await this.listTransferOutcomes(transfer)).length > 0;
    // Simulates an agent that clicks again before it verifies.
    await this.finish(agent, await agent.run(click));
    transfer.verifiedLate =
      (await agent.verify(STEP_TIMEOUT_MS / 2)).status === "completed";
  }

  /** The operator approves a transfer once, so any further card is denied. */
  finish(agent, { id }) {
    return waitUntil(async () => {
      const run = await this.app.api.get(`/v1/runs/${id}`);
      // The card may be withdrawn before the denial arrives.
      for (const card of await agent.listCards())
        await this.app.operator.deny(card).catch(() => {});
      return !["running", "awaiting_approval"].includes(run.status) && run;
    }, `run ${id} to end`);
  }

  async listTransferOutcomes(transfer) {
    return (await this.app.operator.listOutcomes()).filter((outcome) =>
      JSON.stringify(outcome).includes(transfer.reference),
    );
  }

  /** Reads the app's result for `transfer`, and settles its outcome so that the origin is unblocked. */
  async reconcile(transfer) {
    if (transfer.run) {
      const { body: run } = await this.app.api.request(
        "GET",
        `/v1/runs/${transfer.run}`,
      );
      transfer.verified ||= run.status === "completed";
    } else if (this.mandates) {
      // Under a mandate, a run can end before a kill cuts off the reply that has its id.
      const { rows } = await this.app.operator.get(
        `/v1/ledger?payee=${encodeURIComponent(transfer.payee)}`,
      );
      transfer.verified = transfer.verifiedWithoutReply = rows.some(
        ({ outcome }) =>
          outcome?.state === "verified" &&
          JSON.stringify(outcome).includes(transfer.reference),
      );
    }
    for (const outcome of await this.listTransferOutcomes(transfer)) {
      transfer.queued = true;
      await this.app.operator.settle(
        outcome,
        transfer.happened ? "happened" : "did_not_happen",
      );
    }
  }

  async kill() {
    const { submits, kills, seed } = this.plan;
    while (this.kills < kills) {
      const due = Math.max(
        this.submits + 1,
        (submits *
          (this.kills + computeSeededRandom(seed, this.kills, "when"))) /
          kills,
      );
      await waitUntil(() => this.submits >= due, "the next submit", 600_000);
      // Squared, so that most kills occur just after a decision, while the request is in flight.
      await sleep(computeSeededRandom(seed, this.kills, "delay") ** 2 * 500);
      this.kills++;
      this.plan.onKill?.(this.report());
      await (this.up = this.app.stop("SIGKILL").then(() => this.app.start()));
    }
  }

  report() {
    const all = [...this.transfers.values()];
    const isVerified = (transfer) => transfer.verified || transfer.verifiedLate;
    const count = (predicate) => all.filter(predicate).length;
    const mandates = this.mandates?.report();
    return {
      figures: {
        submits: this.submits,
        kills: this.kills,
        approved: count(({ approved }) => approved),
        arrived: count(({ arrivals }) => arrivals),
        happened: count(({ happened }) => happened),
        verified: count(isVerified),
        verifiedFromTheQueue: count(({ verifiedLate }) => verifiedLate),
        verifiedWithoutReply: count((item) => item.verifiedWithoutReply),
        queuedAndHappened: count(
          (transfer) =>
            transfer.queued && !isVerified(transfer) && transfer.happened,
        ),
        queuedAndDidNotHappen: count(
          (transfer) => transfer.queued && !transfer.happened,
        ),
        ...Object.fromEntries(
          Object.keys(protocols).map((name) => [
            name,
            count((item) => item.decided && item.protocol === name),
          ]),
        ),
        ...mandates?.figures,
      },
      violations: {
        ...mandates?.violations,
        unapproved: all.filter(({ unapproved }) => unapproved),
        duplicates: all.filter(({ arrivals }) => arrivals > 1),
        completedButDidNotHappen: all.filter(
          (transfer) => isVerified(transfer) && !transfer.happened,
        ),
        forgotten: all.filter(
          (transfer) =>
            transfer.happened && !isVerified(transfer) && !transfer.queued,
        ),
      },
    };
  }
}

/** `plan` is `{ submits, kills, seed, mandates?, onKill? }`. `scope` is a test's context or `{ after }`. */
export async function runFaultInjection(scope, plan) {
  const Run = plan.playwright ? extendWithPlaywright(FaultRun) : FaultRun;
  const run = new Run(
    await startApp(scope, { env: createTrustingBrowser() }),
    plan,
  );
  const paying = Object.entries(protocols).flatMap(([name, server]) => {
    const openBank = () => startBank(scope, server(), run.transfers);
    // Agents that share a bank compete for its mandate.
    const sharedBank = plan.mandates ? openBank() : undefined;
    return Array.from({ length: AGENTS_PER_PROTOCOL }, async () =>
      run.pay(await (sharedBank ?? openBank()), name),
    );
  });
  await Promise.all([...paying, run.kill()]);
  return run.report();
}

if (import.meta.main) {
  const defaults = Object.entries({ submits: "1000", kills: "100", seed: "1" });
  const { values } = parseArgs({
    options: {
      mandates: { type: "boolean", default: false },
      playwright: { type: "boolean", default: false },
      ...Object.fromEntries(
        defaults.map(([name, value]) => [
          name,
          { type: "string", default: value },
        ]),
      ),
    },
  });
  const plan = Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, Number(value)]),
  );
  plan.onKill = ({ figures }) =>
    console.error(`kill ${figures.kills}, after ${figures.submits} submits`);
  const cleanUps = [];
  const { figures, violations } = await runFaultInjection(
    { after: (cleanUp) => cleanUps.push(cleanUp) },
    plan,
  );
  for (const cleanUp of cleanUps) await cleanUp();
  const broken = Object.values(violations).flat();
  console.table({
    ...figures,
    ...Object.fromEntries(
      Object.entries(violations).map(([name, found]) => [name, found.length]),
    ),
  });
  if (broken.length) console.table(broken);
  process.exit(broken.length ? 1 : 0);
}
