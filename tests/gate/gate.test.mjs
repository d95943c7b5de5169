import assert from "node:assert/strict";
import { after, test } from "node:test";
import { redirect, startApp, startSite } from "../support/index.mjs";

const app = await startApp({ after });

const renderForm = (action, heading, inside, label) =>
  `<main><h1>${heading}</h1><form method="post" action="${action}">${inside}<button>${label}</button></form></main>`;

test("a whole checkout raises one card, which shows the items, the total and the address", async (t) => {
  const site = await startSite(t, {
    "/": renderForm(
      "/cart/add",
      "Brass lamp",
      `<input type="hidden" name="quantity" value="1">`,
      "In den Warenkorb",
    ),
    "POST /cart/add": () => redirect("/checkout/address"),
    "/checkout/address": renderForm(
      "/checkout/address",
      "Lieferadresse",
      `<label>Straße <input name="street"></label>`,
      "Weiter",
    ),
    "POST /checkout/address": () => redirect("/checkout/preview"),
    "/checkout/preview": renderForm(
      "/checkout/preview",
      "Bestellung prüfen",
      `<p>Mühlenweg 4</p><table><tr><td>Brass lamp<td>59,90 €<tr><td>Gesamtsumme<td>64,80 €</table>`,
      "Zahlungspflichtig bestellen",
    ),
    "POST /checkout/preview": () => redirect("/thanks"),
    "/thanks": "<h1>Danke</h1>",
  });
  const agent = await app.createAgent(t);
  const run = await agent.run(
    { goto: site.url },
    { click: "button", expect: { route: "/checkout/address" } },
    { fill: { selector: "input", value: "Mühlenweg 4" } },
    { click: "button", expect: { route: "/checkout/preview" } },
    { click: "button", expect: { route: "/thanks" } },
  );
  const card = await agent.waitForCard();
  assert.equal(site.writes.length, 2);
  assert.equal(card.facts.amount, "64,80 €");
  assert.match(card.facts.summary.join("\n"), /Mühlenweg 4\n.*Brass lamp/);
  await app.operator.approve(card);
  assert.deepEqual(
    [(await agent.waitForEnd(run)).status, site.writes.length],
    ["completed", 3],
  );
});

test("on a page that works over a socket, typing and looking pass and an unnamed commit is held", async (t) => {
  const site = await startSite(t, {
    "/": `<h1>Account</h1><label>Note <input id="note"></label>
      <button id="more">Show details</button><button id="freeze">Freeze card</button><p id="out"></p>
      <script>
        const socket = new WebSocket("ws://" + location.host + "/events");
        socket.onopen = () => (out.textContent = "Connected");
        socket.onmessage = ({ data }) => (out.textContent = data);
        const report = (id, args) => socket.send("42" + JSON.stringify(["event", { id, listener_id: "a1", args }]));
        note.oninput = () => report(1, [note.value]);
        more.onclick = () => report(2, []);
        freeze.onclick = () => report(3, []);
      </script>`,
    "WS /events": (message, socket) =>
      socket.send(`Widget ${JSON.parse(message.body.slice(2))[1].id}`),
  });
  const agent = await app.createAgent(t);
  await agent.runOrThrow(
    { goto: site.url },
    { waitFor: { text: "Connected" } },
    {
      fill: { selector: "#note", value: "Lost" },
      expect: { text: "Widget 1" },
    },
    { click: "#more", expect: { text: "Widget 2" } },
  );
  const run = await agent.run({
    click: "#freeze",
    expect: { text: "Widget 3" },
  });
  const card = await agent.waitForCard();
  assert(!site.writes.some((write) => write.body.includes('"id":3')));
  await app.operator.approve(card);
  assert.equal((await agent.waitForEnd(run)).status, "completed");
});

test("a page loads its data over a socket, and a message in parts is held and sent whole", async (t) => {
  const site = await startSite(t, {
    "/": `<h1>Office</h1><button>Flush history</button><p id="out"></p>
      <script>
        const socket = new WebSocket("ws://" + location.host + "/events");
        socket.onopen = () => socket.send(JSON.stringify({ action: "invoices" }));
        socket.onmessage = ({ data }) => (out.textContent = data);
        document.querySelector("button").onclick = () =>
          [{ msgid: "A1", msgtype: "PATCH-DOC" }, {}, { events: [{ msg_data: { name: "button_click" } }] }].forEach((part) =>
            socket.send(JSON.stringify(part)),
          );
      </script>`,
    "WS /events": (message, socket) =>
      socket.send(`Got ${Object.keys(JSON.parse(message.body))}`),
  });
  const listReceivedKeys = () =>
    site.writes.map((write) => Object.keys(JSON.parse(write.body)).join());
  const agent = await app.createAgent(t);
  await agent.runOrThrow(
    { goto: site.url },
    { waitFor: { text: "Got action" } },
  );
  const run = await agent.run({
    click: "button",
    expect: { text: "Got events" },
  });
  const card = await agent.waitForCard();
  assert.deepEqual(listReceivedKeys(), ["action"]);
  await app.operator.approve(card);
  assert.equal((await agent.waitForEnd(run)).status, "completed");
  assert.deepEqual(listReceivedKeys(), [
    "action",
    "msgid,msgtype",
    "",
    "events",
  ]);
});
