// Clients for the agent routes and the operator routes of the HTTP API.
import { TEST_TIMEOUT_MS, waitUntil } from "./wait.mjs";

export class Client {
  constructor(app, token) {
    Object.assign(this, { app, token });
  }

  /** Returns `{ status, body }` for any status. A string body is sent unchanged, and any other as JSON. */
  async request(method, path, body, headers = {}) {
    const response = await fetch(this.app.url + path, {
      method,
      headers: {
        authorization: `Bearer ${this.token}`,
        "content-type": "application/json",
        ...headers,
      },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    const isJson = response.headers.get("content-type")?.includes("json");
    return {
      status: response.status,
      body: isJson
        ? await response.json()
        : Buffer.from(await response.arrayBuffer()),
    };
  }

  /** Returns the response body. Throws on an error status. */
  async call(method, path, body) {
    const reply = await this.request(method, path, body);
    if (reply.status < 400) return reply.body;
    const shown = Buffer.isBuffer(reply.body)
      ? reply.body
      : JSON.stringify(reply.body);
    throw new Error(`${method} ${path} answered ${reply.status}: ${shown}`);
  }

  get(path) {
    return this.call("GET", path);
  }

  post(path, body = {}) {
    return this.call("POST", path, body);
  }
}

/** The ref of the snapshot's node with this role and name, as a target: `@e8`. */
export function findRef(snapshot, role, name) {
  const line = snapshot
    .split("\n")
    .find(
      (node) =>
        node.includes(`${role} ${JSON.stringify(name)}`) &&
        node.includes("[ref="),
    );
  if (!line) throw new Error(`no ${role} "${name}" in:\n${snapshot}`);
  return `@${/\[ref=([^\]]+)\]/.exec(line)[1]}`;
}

export class Agent {
  constructor(app, session) {
    Object.assign(this, { api: app.api, operator: app.operator, session });
  }

  /** Returns the run once it ends or awaits approval. */
  run(...steps) {
    return this.runPlan({ steps });
  }

  /** Like `run`, but `body` can set any field of the request. */
  runPlan(body) {
    return this.api.post("/v1/run", {
      session: this.session,
      waitMs: TEST_TIMEOUT_MS,
      ...body,
    });
  }

  /** Runs steps that only prepare the page, and throws unless they complete. */
  async runOrThrow(...steps) {
    const run = await this.run(...steps);
    if (run.status !== "completed")
      throw new Error(
        `step ${run.failedStep}: ${run.status} ${run.code}: ${run.reason}`,
      );
    return run;
  }

  /** Waits until the run has ended, and returns it. */
  waitForEnd({ id }) {
    return waitUntil(async () => {
      const run = await this.api.get(`/v1/runs/${id}`);
      return !["running", "awaiting_approval"].includes(run.status) && run;
    }, `run ${id} to end`);
  }

  observe(options) {
    return this.api.post(`/v1/sessions/${this.session}/observe`, options);
  }

  /** Observes the page, and returns the ref of one node. */
  async findRef(role, name) {
    return findRef((await this.observe()).snapshot, role, name);
  }

  verify(timeout) {
    return this.api.post(`/v1/sessions/${this.session}/verify`, { timeout });
  }

  /** This session's open cards, as the operator sees them. */
  async listCards() {
    return (await this.operator.listCards()).filter(
      (card) => card.session === this.session,
    );
  }

  /** Waits for this session's first open card. */
  waitForCard() {
    return waitUntil(async () => (await this.listCards())[0], "a card");
  }

  async listOutcomes() {
    return (await this.operator.listOutcomes()).filter(
      (outcome) => outcome.session === this.session,
    );
  }

  close() {
    return this.api.call("DELETE", `/v1/sessions/${this.session}`);
  }
}

export class Operator extends Client {
  listCards() {
    return this.get("/v1/approvals");
  }

  /** Waits for the first open card of any session. */
  waitForCard() {
    return waitUntil(async () => (await this.listCards())[0], "a card");
  }

  /** `more` holds the decision's optional fields: `reason` and `remember`. */
  approve(card, more) {
    return this.post(`/v1/approvals/${card.id}`, {
      decision: "approve",
      ...more,
    });
  }

  deny(card, more) {
    return this.post(`/v1/approvals/${card.id}`, { decision: "deny", ...more });
  }

  /** Replaces the fields of the policy that `changes` has, and keeps the others. */
  async updatePolicy(changes) {
    const policy = await this.get("/v1/policy");
    return this.call("PUT", "/v1/policy", { ...policy, ...changes });
  }

  /** Replaces the policy's rules with one for each of `routes`, which allows POSTs to it on `site`. */
  setAllowRule(site, ...routes) {
    const rules = routes.map((route, index) => ({
      id: `u${index + 1}`,
      endpoint: { site, method: "POST", route, operation: null },
      effect: "allow",
      createdAt: 0,
    }));
    return this.updatePolicy({ rules });
  }

  listOutcomes() {
    return this.get("/v1/outcomes");
  }

  /** Waits for the first pending outcome. */
  waitForOutcome() {
    return waitUntil(
      async () => (await this.listOutcomes())[0],
      "a pending outcome",
    );
  }

  verify(outcome, timeout) {
    return this.post(`/v1/outcomes/${outcome.id}/verify`, { timeout });
  }

  settle(outcome, result, note = "Checked with the site.") {
    return this.post(`/v1/outcomes/${outcome.id}/settle`, { result, note });
  }
}
