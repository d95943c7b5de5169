// Backend records with only the fields that the UI reads.

export function createApproval(id, overrides = {}) {
  return {
    id,
    session: "session-1",
    stage: "before_input",
    reason: "The control makes a payment.",
    facts: {
      headline: `Payment ${id}`,
      site: "https://bank.example",
      control: "Send money",
      amount: "250.00 EUR",
      payee: "Poplar Ceramics",
      summary: [],
      fields: [],
      hiddenFields: [],
      warnings: [],
    },
    requests: [],
    teachable: [],
    raisedAt: 0,
    expiresAt: Date.now() + 600_000,
    ...overrides,
  };
}

export function createOverview(overrides = {}) {
  return {
    sessions: [],
    cards: [],
    outcomes: [],
    quiet: [],
    problems: [],
    ...overrides,
  };
}
