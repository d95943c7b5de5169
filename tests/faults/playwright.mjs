// The fault run with an unmodified Playwright as the agent. See docs/fault-run.md.
import { chromium } from "playwright-core";
import { Agent, waitUntil } from "../support/index.mjs";
import { STEP_TIMEOUT_MS } from "./bank.mjs";

/** Returns a subclass of `FaultRun` that gives each transfer one connection, and so one run. */
export const extendWithPlaywright = (FaultRun) =>
  class extends FaultRun {
    async createAgent() {
      await this.app.operator.updatePolicy({
        stepTimeoutMs: STEP_TIMEOUT_MS,
      });
      const { id, cdpUrl } = await this.app.api.post("/v1/sessions", {
        cdp: true,
      });
      return Object.assign(new Agent(this.app, id), { cdpUrl });
    }

    async submit(agent, bank, transfer) {
      await using browser = await chromium.connectOverCDP(agent.cdpUrl);
      const [page] = browser.contexts()[0].pages();
      await page.goto(`${bank.url}/pay?invoice=${transfer.reference}`, {
        timeout: 60_000,
      });
      await page.waitForSelector("#ready", { timeout: 60_000 });
      const session = await page.context().newCDPSession(page);
      if (Number(transfer.amount) % 2)
        await session.send("Holdpoint.expect", { url: "/api/transfers" });
      transfer.scriptRun = (
        await this.app.api.get(`/v1/sessions/${agent.session}`)
      ).run;

      const error = await this.clickAndDecide(agent, page, transfer);
      transfer.verified = !error && transfer.approved;
      if (error?.message.includes("OUTCOME_UNKNOWN")) {
        transfer.queued =
          (await this.listTransferOutcomes(transfer)).length > 0;
        // Simulates a script that retries after any error.
        await this.clickAndDecide(agent, page, transfer);
        const { status } = await session.send("Holdpoint.verify", {
          timeout: STEP_TIMEOUT_MS / 2,
        });
        transfer.verifiedLate = status === "completed";
      }
      await browser.close();
      await agent.waitForEnd({ id: transfer.scriptRun });
    }

    /** Returns the click's error, if any. The operator decides on a transfer once, so any further card is denied. */
    async clickAndDecide(agent, page, transfer) {
      let result;
      page.click("button", { timeout: 5 * STEP_TIMEOUT_MS }).then(
        () => (result = {}),
        (error) => (result = { error }),
      );
      await waitUntil(async () => {
        for (const card of await agent.listCards()) {
          const shouldApprove = !transfer.decided && transfer.shouldApprove;
          if (!transfer.decided) this.submits++;
          transfer.decided = true;
          transfer.approved ||= shouldApprove;
          // The card may be withdrawn before the decision arrives.
          await this.app.operator[shouldApprove ? "approve" : "deny"](
            card,
          ).catch(() => {});
        }
        return result;
      }, "the click to end");
      return result.error;
    }

    /** A kill can come between a submit's result and the script's response, so the journal is read too. */
    async reconcile(transfer) {
      if (transfer.scriptRun && transfer.approved) {
        const { body: run } = await this.app.api.request(
          "GET",
          `/v1/runs/${transfer.scriptRun}`,
        );
        transfer.verified ||= Boolean(run.steps?.[1]?.done);
      }
      await super.reconcile(transfer);
    }
  };
