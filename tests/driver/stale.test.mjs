// The page changes between an observation and a click on what was observed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createFillStep, findRefs, openTestPage } from "./page.mjs";

const renderViewButton = (expression) =>
  `<button onclick="record(${expression})">View</button>`;
const SUPPLIERS = ["Maple", "Nutmeg", "Oak"];
const LAYOUTS = {
  "a table": [
    "table",
    (name) =>
      `<tr><td class="name">${name}<td>Member<td>${renderViewButton("this.closest('tr').cells[0].innerText")}`,
  ],
  "nested divs": [
    "div",
    (name) =>
      `<div class="a"><div><div><span class="name">${name}</span></div></div><div><div>Member</div><div>${renderViewButton("this.closest('.a').querySelector('.name').innerText")}</div></div></div>`,
  ],
  "a flat grid": [
    "div",
    (name) =>
      `<span class="name">${name}</span>${renderViewButton("this.previousSibling.innerText")}`,
  ],
  "links and no text": [
    "ul",
    (name) =>
      `<li><a class="name" href="/people">${name}</a>${renderViewButton("this.previousSibling.innerText")}`,
  ],
};

async function clickAfterChange(
  t,
  markup,
  change,
  { name = "View", nth = 0 } = {},
) {
  const page = await openTestPage(
    t,
    `${markup}<script>onChange(() => { ${change} })</script>`,
  );
  const ref = findRefs(await page.readSnapshot(), name)[nth];
  await page.change();
  return { page, ref, run: await page.agent.run({ click: ref }) };
}

for (const [layout, [tag, row]] of Object.entries(LAYOUTS)) {
  const rows = (names) => names.map(row).join("");
  const list = `<h1>Suppliers</h1><${tag} id="list">${rows(SUPPLIERS)}</${tag}>`;
  const createRenameScript = (names) =>
    `document.querySelectorAll(".name").forEach((each, i) => (each.textContent = ${JSON.stringify(names)}[i]))`;

  test(`in ${layout}, a row that now shows someone else is refused`, async (t) => {
    const { page, run } = await clickAfterChange(
      t,
      list,
      createRenameScript(["Pine", "Quince", "Redwood"]),
      { nth: 1 },
    );
    assert.equal(run.code, "STALE_ELEMENT");
    assert.match(run.reason, /Nutmeg.*Quince/);
    assert.match(run.observation.snapshot, /Quince/);
    assert.equal(run.inputGiven, false);
    assert.deepEqual(page.listRecorded(), []);
  });

  test(`in ${layout}, a ref follows its row when the list is drawn again`, async (t) => {
    const redraw = `query("#list").innerHTML = ${JSON.stringify(rows(["Larch", ...SUPPLIERS]))}`;
    await (
      await clickAfterChange(t, list, redraw, { nth: 1 })
    ).page.assertRecorded("Nutmeg");
  });
}

const renderProductCard = (text) =>
  `<div><h3>Kettle</h3><div><p id="it">${text}</p>${renderViewButton("'hit'")}</div></div>`;
const createRewriteScript = (text) =>
  `query("#it").textContent = ${JSON.stringify(text)}`;

for (const [before, after] of [
  ["Posted 2 minutes ago", "Posted 3 minutes ago"],
  ["just now", "1 minute ago"],
  ["vor 59 Sekunden", "vor 1 Minute"],
  ["Held for 10:00", "Held for 09:58"],
  ["Checked at 12:00:59", "Checked at 12:01:00"],
  ["12 people are viewing this", "9 people are viewing this"],
]) {
  test(`"${before}" turning into "${after}" is not stale`, async (t) => {
    await (
      await clickAfterChange(
        t,
        renderProductCard(before),
        createRewriteScript(after),
      )
    ).page.assertRecorded("hit");
  });
}

for (const [description, markup, change, expectedText] of [
  [
    "a price",
    renderProductCard("24,99 €"),
    createRewriteScript("249,90 €"),
    /24,99.*249,90/,
  ],
  [
    "a quantity",
    renderProductCard("2 items"),
    createRewriteScript("20 items"),
    /2 items.*20 items/,
  ],
  [
    "an appointment",
    renderProductCard("Monday 09:00"),
    createRewriteScript("Monday 09:30"),
    /09:00.*09:30/,
  ],
  [
    "the name above the price",
    renderProductCard("$5"),
    `query("h3").textContent = "Toaster"`,
    /Kettle.*Toaster/,
  ],
  [
    "a fee that appears",
    renderProductCard("$5"),
    `query("#it").insertAdjacentHTML("afterend", "<p>Fee $40</p>")`,
    /Fee \$40/,
  ],
  [
    "a payee above the button",
    `<h1>Review</h1><p id="it">To Maple</p>${renderViewButton(1)}`,
    createRewriteScript("To Redwood"),
    /Maple.*Redwood/,
  ],
  [
    "a form's action",
    `<form action="/a">${renderViewButton(1)}</form>`,
    `query("form").action = "/b"`,
    /destination/,
  ],
  [
    "a delivery time",
    renderProductCard("Arrives in 2 days"),
    createRewriteScript("Arrives in 20 days"),
    /2 days.*20 days/,
  ],
  [
    "a model",
    renderProductCard("Phone 6s"),
    createRewriteScript("Phone 5s"),
    /6s.*5s/,
  ],
  [
    "an amount in a field",
    `<form><label>Sum <input value="19.00"></label>${renderViewButton(1)}</form>`,
    `query("input").value = "190.00"`,
    /19\.00.*190\.00/,
  ],
  [
    "the only picture of a row",
    `<li><img alt="Kettle" width="9">${renderViewButton(1)}</li>`,
    `query("img").alt = "Toaster"`,
    /Kettle.*Toaster/,
  ],
  [
    "the row of a menu",
    `<li><b id="it">Maple</b><div role="menu">${renderViewButton(1)}</div></li>`,
    createRewriteScript("Redwood"),
    /Maple.*Redwood/,
  ],
  [
    "the card around an option",
    ["Kettle", "Mug"]
      .map(
        (name) =>
          `<div><b id="it">${name}</b><div>Small ${renderViewButton(1)}</div><div>Large ${renderViewButton(2)}</div></div>`,
      )
      .join(""),
    createRewriteScript("Toaster"),
    /Kettle.*Toaster/,
  ],
  [
    "a card with a footer",
    ["Kettle", "Mug"]
      .map(
        (name) =>
          `<div><b id="it">${name}</b><footer>In stock ${renderViewButton(1)}</footer></div>`,
      )
      .join(""),
    createRewriteScript("Toaster"),
    /Kettle.*Toaster/,
  ],
  [
    "a label",
    renderViewButton(1),
    `query("button").textContent = "Archive"`,
    /View.*Archive/,
  ],
  [
    "the heading over a list",
    `<h2 id="it">Drafts</h2><ul><li>Budget ${renderViewButton(1)}</ul>`,
    createRewriteScript("Contracts"),
    /Drafts.*Contracts/,
  ],
  [
    "a cell that spans its row",
    `<table><tr><td rowspan="2" id="it">Maple<td>Savings<td><tr><td>Pension<td>${renderViewButton(1)}</table>`,
    createRewriteScript("Redwood"),
    /Maple.*Redwood/,
  ],
  [
    "the record that a row's form names",
    `<form onsubmit="return false"><input type="hidden" name="invoice_id" value="71">${renderViewButton(1)}</form>`,
    `query("input").value = 72`,
    /invoice_id=71.*invoice_id=72/,
  ],
  [
    "the key of a row with no words",
    `<ul><li data-id="71">${renderViewButton(1)}</ul>`,
    `query("li").dataset.id = 72`,
    /71.*72/,
  ],
  [
    "a title",
    `<button title="Open Maple" onclick="record(1)">View</button>`,
    `query("button").title = "Open Redwood"`,
    /Maple.*Redwood/,
  ],
  [
    "the text under an ARIA label",
    `<button aria-label="View" id="it">Follow</button>`,
    createRewriteScript("Block"),
    /Follow.*Block/,
  ],
  [
    "a tick",
    `<label><input type="checkbox" onclick="record(1)">View</label>`,
    `query("input").checked = true`,
    /off.*on/,
  ],
  [
    "a form's choice",
    `<form onsubmit="return false"><select><option>Monthly<option>Yearly</select>${renderViewButton(1)}</form>`,
    `query("select").selectedIndex = 1`,
    /Monthly.*Yearly/,
  ],
]) {
  test(`a change of ${description} is refused, and the refusal names it`, async (t) => {
    const { page, run } = await clickAfterChange(t, markup, change);
    assert.equal(run.code, "STALE_ELEMENT");
    assert.match(run.reason, expectedText);
    assert.deepEqual(page.listRecorded(), []);
  });
}

for (const [description, markup, change] of [
  [
    "a move down the page",
    renderProductCard("$5"),
    `document.body.insertAdjacentHTML("afterbegin", "<div style='height:1500px'></div>")`,
  ],
  [
    "a brief age",
    renderProductCard("<time>2m</time>"),
    `query("time").textContent = "3m"`,
  ],
  [
    "a heading's tally",
    `<h2 id="it">Inbox (3)</h2><ul><li>Budget ${renderViewButton("'hit'")}</ul>`,
    createRewriteScript("Inbox (4)"),
  ],
  [
    "a fresh form token",
    `<form onsubmit="return false"><input type="hidden" name="request_id" value="a1">${renderViewButton("'hit'")}</form>`,
    `query("input").value = "b2"`,
  ],
  [
    "a tracking parameter in the address",
    renderProductCard("$5"),
    `history.replaceState(null, "", "?utm_source=mail")`,
  ],
  [
    "a tracking parameter in a link",
    `<a href="/records/hit">View</a>`,
    `query("a").href += "?_gl=1*abc"`,
  ],
  [
    "an arrow that hovering adds",
    renderViewButton("'hit'"),
    `query("button").onpointermove = ({ target }) => (target.textContent = "View →")`,
  ],
]) {
  test(`${description} is not stale`, async (t) => {
    await (
      await clickAfterChange(t, markup, change)
    ).page.assertRecorded("hit");
  });
}

test("a replaced element is not followed when another could be meant", async (t) => {
  const duplicates = `<div id="list">${renderViewButton(1)}${renderViewButton(2)}</div>`;
  const { run } = await clickAfterChange(
    t,
    duplicates,
    `query("#list").innerHTML = ${JSON.stringify(renderViewButton(2))}`,
  );
  assert.equal(run.code, "STALE_ELEMENT");
});

test("looking again keeps the refs that still hold, and never revives a stale one", async (t) => {
  const page = await openTestPage(
    t,
    `${renderProductCard("$5")}<nav><a href="/">Home</a></nav><script>onChange(() => { ${createRewriteScript("$50")} })</script>`,
  );
  const first = await page.readSnapshot();
  await page.change();
  const second = await page.readSnapshot();
  assert.deepEqual(findRefs(second, "Home"), findRefs(first, "Home"));
  await page.assertRefused("STALE_ELEMENT", {
    click: findRefs(first, "View")[0],
  });
  await page.agent.runOrThrow({ click: findRefs(second, "View")[0] });
  await page.assertRecorded("hit");
});

test("refs survive what the agent's own typing does to a form", async (t) => {
  const page = await openTestPage(
    t,
    `<form onsubmit="return false"><label>Count <input value="100" oninput="query('#sum').textContent = '$' + this.value * 4; history.replaceState(null, '', '?n=' + this.value)"
      onblur="this.insertAdjacentHTML('afterend', '<p>Looks good</p>')"></label><label>Remark <input value="Old words"></label><p id="sum">$0</p>${renderViewButton("query('#sum').innerText")}</form>`,
  );
  const seen = await page.readSnapshot();
  const [count, notice, show] = ["Count", "Remark", "View"].map(
    (name) => findRefs(seen, name)[0],
  );
  await page.agent.runOrThrow(
    createFillStep(count, "3"),
    createFillStep(notice, "none"),
    {
      click: show,
    },
  );
  await page.assertRecorded("$12");
});

test("typing in a filter does not excuse rows that it gives to other things", async (t) => {
  const [tag, row] = LAYOUTS["a table"];
  const page = await openTestPage(
    t,
    `<input oninput="query('.name').textContent = 'Oak'"><${tag}>${row("Maple")}</${tag}>`,
  );
  const [ref] = findRefs(await page.readSnapshot(), "View");
  await page.agent.runOrThrow(createFillStep("input", "Ot"));
  await page.assertRefused("STALE_ELEMENT", { click: ref });
});

for (const [description, change] of [
  ["a route change", `history.pushState(null, "", "/other")`],
  ["another query", `history.replaceState(null, "", "?account=2")`],
  ["a hash route", `location.hash = "#/other"`],
]) {
  test(`${description} refuses a ref, even after another look`, async (t) => {
    const { page, ref, run } = await clickAfterChange(
      t,
      renderViewButton(1),
      change,
    );
    assert.equal(run.code, "UNEXPECTED_NAVIGATION");
    await page.readSnapshot();
    await page.assertRefused("UNEXPECTED_NAVIGATION", { click: ref });
  });
}

test("a redirect since the last look refuses a selector too", async (t) => {
  const page = await openTestPage(
    t,
    `${renderViewButton(1)}<script>onChange(() => void setTimeout(() => (location = "/expired")))</script>`,
    {
      "/expired": `${renderViewButton(2)}<script>record("arrived")</script>`,
    },
  );
  await page.readSnapshot();
  await page.change();
  await page.assertRecorded("arrived");
  await page.assertRefused("UNEXPECTED_NAVIGATION", { click: "button" });
});

test("a ref of another tab or of an earlier load hits nothing", async (t) => {
  const page = await openTestPage(t, renderViewButton(1));
  const [ref] = findRefs(await page.readSnapshot(), "View");
  await page.agent.runOrThrow({ tab: { open: page.site.url } });
  await page.readSnapshot();
  await page.assertRefused("STALE_ELEMENT", { click: ref });
  await page.agent.runOrThrow({ tab: { select: 0 } }, { history: "reload" });
  await page.assertRefused("STALE_ELEMENT", { click: ref });
});

const BIG =
  "<style>button, iframe { display: block; width: 300px; height: 60px; border: 0 } [hidden] { display: none }</style>";

for (const event of ["onpointermove", "onmousedown"]) {
  test(`a shift ${event} hits nothing else, and the click lands once`, async (t) => {
    const page = await openTestPage(
      t,
      `${BIG}<button id="ad" hidden onclick="record('advert')" onmouseup="record('advert')">Offer</button><button id="it" ${event}="query('#ad').hidden = false" onclick="record('hit')">View</button>`,
    );
    await page.agent.runOrThrow({ click: "#it" });
    await page.assertRecorded("hit");
  });
}

test("a frame that slides under the pointer is not clicked", async (t) => {
  const page = await openTestPage(
    t,
    `${BIG}<iframe src="/ad" style="height: 0"></iframe><button onpointermove="query('iframe').style.height = ''" onclick="record('hit')">View</button>`,
    {
      "/ad": `<body style="height: 100vh" onpointerdown="record('advert')" onclick="record('advert')">Offer`,
    },
  );
  await page.agent.runOrThrow(
    { waitFor: { selector: "iframe + button" } },
    { click: "iframe + button" },
  );
  await page.assertRecorded("hit");
});

test("a label that changes as the pointer arrives stops the click", async (t) => {
  const page = await openTestPage(
    t,
    `<button onpointermove="this.textContent = 'Wipe'" onclick="record(1)">View</button>`,
  );
  assert.equal(
    (await page.assertRefused("STALE_ELEMENT", { click: "button" })).inputGiven,
    false,
  );
  assert.deepEqual(page.listRecorded(), []);
});

for (const leakAttempt of ["onfocus", "onkeydown", "onbeforeinput"]) {
  test(`text never goes to a field that steals the focus ${leakAttempt}`, async (t) => {
    const page = await openTestPage(
      t,
      `<input id="a" ${leakAttempt}="query('#b').focus()"><input id="b" oninput="record(this.value)">`,
    );
    const run = await page.agent.run({
      fill: {
        selector: "#a",
        value: "4711",
        slowly: leakAttempt === "onkeydown",
      },
    });
    assert.equal(run.status, "failed");
    const { values } = await page.agent.runOrThrow({
      read: { name: "b", selector: "#b", as: "value" },
    });
    assert.equal(values.b, "");
  });
}

test("a key is not pressed in a field that took the focus since the fill", async (t) => {
  const page = await openTestPage(
    t,
    `<input id="a"><input id="b" onkeydown="record(1)"><script>onChange(() => query("#b").focus())</script>`,
  );
  await page.agent.runOrThrow(createFillStep("#a", "x"));
  await page.change();
  await page.assertRefused("STALE_ELEMENT", { press: "Enter" });
});

test("a row that is given to another while the button is down is not clicked", async (t) => {
  const [tag, row] = LAYOUTS["a table"];
  const page = await openTestPage(
    t,
    `<${tag} onmousedown="query('.name').textContent = 'Oak'">${row("Maple")}</${tag}>`,
  );
  await page.assertRefused("STALE_ELEMENT", { click: "button" });
  assert.deepEqual(page.listRecorded(), []);
});

test("an edit in a row excuses its new total, but not the row going to someone else", async (t) => {
  const page = await openTestPage(
    t,
    `<table><tr><td>Maple<td><input id="count" oninput="query('#sum').textContent = '$' + 4 * this.value"><td id="sum">$0
    <td><input id="done" type="checkbox" onchange="query('td').textContent = 'Nutmeg'"><td>${renderViewButton("query('td').innerText")}</table>`,
  );
  const [ref] = findRefs(await page.readSnapshot(), "View");
  await page.agent.runOrThrow(
    createFillStep("#count", "3"),
    { click: ref },
    { click: "#done" },
  );
  await page.assertRefused("STALE_ELEMENT", { click: ref });
  await page.assertRecorded("Maple");
});

test("a value that a script sets with no mutation gives new refs at the next look", async (t) => {
  const page = await openTestPage(
    t,
    `<form onsubmit="return false"><label>Sum <input value="19.00"></label>${renderViewButton("query('input').value")}</form>
    <script>onChange(() => (query("input").value = "190.00"))</script>`,
  );
  const [old] = findRefs(await page.readSnapshot(), "View");
  assert.deepEqual(findRefs(await page.readSnapshot(), "View"), [old]);
  await page.change();
  await page.agent.runOrThrow({
    click: findRefs(await page.readSnapshot(), "View")[0],
  });
  await page.assertRefused("STALE_ELEMENT", { click: old });
  await page.assertRecorded("190.00");
});

test("the agent's typing does not excuse what the page changed before it", async (t) => {
  const page = await openTestPage(
    t,
    `<form><p id="it">To Maple</p><input>${renderViewButton(1)}</form><script>onChange(() => { ${createRewriteScript("To Redwood")} })</script>`,
  );
  const [ref] = findRefs(await page.readSnapshot(), "View");
  await page.change();
  await page.agent.runOrThrow(createFillStep("input", "5"));
  await page.assertRefused("STALE_ELEMENT", { click: ref });
});

test("an input from before the last look does not excuse a tick that the page sets after it", async (t) => {
  const box = `<label><input type="checkbox" onclick="record(1)">View</label>`;
  const page = await openTestPage(
    t,
    `<p>Options</p>${box}<script>onChange(() => (query("input").checked = true))</script>`,
  );
  await page.readSnapshot();
  await page.agent.runOrThrow({ hover: "p" });
  const [ref] = findRefs(await page.readSnapshot(), "View");
  await page.change();
  await page.assertRefused("STALE_ELEMENT", { click: ref });
});
