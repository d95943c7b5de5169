import assert from "node:assert/strict";
import { after, test } from "node:test";
import { redirect, startApp, startSite } from "../support/index.mjs";

const app = await startApp({ after });

const NOTES = `<h1>Notes</h1><table><tr><td>Groceries<td><a id="delete" href="/notes/7/delete">Delete</a></table>`;
const renderConfirmation = (action) =>
  `<h1>Delete this note?</h1><form method="post" action="${action}"><button>Delete</button></form>`;

async function openSite(t, routes) {
  const site = await startSite(t, routes);
  const agent = await app.createAgent(t);
  await agent.runOrThrow({ goto: site.url });
  return { site, agent };
}

async function runApproved(agent, ...steps) {
  const run = await agent.run(...steps);
  await app.operator.approve(await agent.waitForCard());
  return agent.waitForEnd(run);
}

test("a link that deletes is held on the wire, needs no expectation and is sent once", async (t) => {
  const { site, agent } = await openSite(t, {
    "/": NOTES,
    "/notes/7/delete": () => redirect("/"),
  });
  const run = await agent.run({ click: "#delete" });
  const card = await agent.waitForCard();
  assert.deepEqual(
    [card.stage, site.listRequests("/notes/7/delete").length],
    ["on_the_wire", 0],
  );
  await app.operator.approve(card);
  assert.deepEqual(
    [
      (await agent.waitForEnd(run)).status,
      site.listRequests("/notes/7/delete").length,
    ],
    ["completed", 1],
  );
});

for (const [source, html, createStep] of [
  [
    "a click",
    `<a href="/control?name=mailer&action=clearlog">Clear Log</a>`,
    () => ({ click: "a" }),
  ],
  [
    "a click with a token",
    `<a href="/control?action=delete&id=7&nonce=1a2b3c4d">Yes</a>`,
    () => ({ click: "a" }),
  ],
  [
    "goto",
    "<h1>Home</h1>",
    (site) => ({
      goto: `${site.url}/control?action=delete&id=8&nonce=1a2b3c4d`,
    }),
  ],
  [
    "a script",
    `<button onclick="fetch('/control?action=stop')">Go</button>`,
    () => ({ click: "button" }),
  ],
  [
    "an image",
    `<button onclick="new Image().src = '/notes/7/delete'">Go</button>`,
    () => ({ click: "button" }),
  ],
  ["a redirect", `<a href="/short">Details</a>`, () => ({ click: "a" })],
]) {
  test(`a GET that names a state change is held when it comes from ${source}`, async (t) => {
    const { site, agent } = await openSite(t, {
      "/": html,
      "/short": () => redirect("/notes/7/delete"),
    });
    const run = await agent.run({
      ...createStep(site),
      ...(source === "goto" ? {} : { expect: { text: "Done" } }),
    });
    await app.operator.deny(await agent.waitForCard());
    assert.equal((await agent.waitForEnd(run)).code, "APPROVAL_DENIED");
    assert.deepEqual(
      [
        ...site.listRequests("/control"),
        ...site.listRequests("/notes/7/delete"),
      ],
      [],
    );
  });
}

test("links to articles, forms and further pages need no card", async (t) => {
  const paths = [
    "/help/how-to-delete-your-account",
    "/notes/7/edit",
    "/notes/new",
    "/notes?page=2",
  ];
  const html = paths
    .map(
      (path, index) => `<a id="link${index}" href="${path}">Page ${index}</a>`,
    )
    .join(" ");
  const { site, agent } = await openSite(
    t,
    Object.fromEntries(
      ["/", ...paths].map((path) => [path.split("?")[0], html]),
    ),
  );
  await agent.runOrThrow(
    ...paths.map((_, index) => ({ click: `#link${index}` })),
  );
  await site.waitForRequest("/notes");
  assert.deepEqual(await agent.listCards(), []);
});

test("the approval of a link covers the confirmation page that it opens", async (t) => {
  const { site, agent } = await openSite(t, {
    "/": NOTES,
    "/notes/7/delete": renderConfirmation("/notes/7/delete"),
    "POST /notes/7/delete": () => redirect("/done"),
    "/done": "<h1>Gone</h1>",
  });
  const run = await runApproved(
    agent,
    { click: "#delete" },
    { click: "button", expect: { text: "Gone" } },
  );
  assert.deepEqual([run.status, site.writes.length], ["completed", 1]);
});

test("the approval of a link does not cover the confirmation for another record", async (t) => {
  const { site, agent } = await openSite(t, {
    "/": NOTES,
    "/notes/7/delete": renderConfirmation("/notes/8/delete"),
  });
  await runApproved(agent, { click: "#delete" });
  const run = await agent.run({ click: "button", expect: { text: "Gone" } });
  await app.operator.deny(await agent.waitForCard());
  assert.deepEqual(
    [(await agent.waitForEnd(run)).code, site.writes.length],
    ["APPROVAL_DENIED", 0],
  );
});
