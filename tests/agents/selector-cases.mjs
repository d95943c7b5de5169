// A page, and selectors with the id of the one element that Playwright finds for each.
export const SELECTOR_PAGE = `<meta charset="utf-8"><title>Show details</title><h1 id="h1">Orders</h1><h2 id="h2">Open orders</h2>
  <ul><li id="row-ines">Ines <button id="ines">Show</button></li><li id="row-omar">Omar <button id="omar">Show</button></li></ul>
  <button id="details">Show
    details</button><button hidden>Show details hidden</button><button id="off" disabled>Don't <b id="bold">wait</b></button>
  <label id="label">Email address <input id="email" placeholder="you@example.com"></label><input id="gift" type="checkbox" aria-label="Gift" checked>
  <span id="town-label">Town</span><input id="town" aria-labelledby="town-label" data-testid="town">
  <input id="submit" type="button" value="Look up"><a id="link" href="/a/b" title="More help">a >> b, c</a>
  <p id="host"><template shadowrootmode="open"><button id="inner">Inside</button></template></p><p id="status"></p>
  <script>onclick = ({ target }) => fetch("/clicked").then(() => (document.getElementById("status").textContent = "Clicked " + target.id))</script>`;

export const SELECTOR_CASES = [
  ["text=open ORDERS", "h2"],
  ['text="Orders"', "h1"],
  ['"Ines"', "row-ines"],
  ["text=/^open/i", "h2"],
  ["text=Don't wait >> b", "bold"],
  ["text=look up", "submit"],
  ['text="a >> b, c"', "link"],
  ["text=Inside", "inner"],
  ["#host >> button", "inner"],
  ['button:has-text("show details"):visible', "details"],
  ["li:has-text('Omar') > button", "omar"],
  ["li:has-text('Ines') + li", "row-omar"],
  ["h1:text-is('Orders') ~ h2", "h2"],
  ["li:not(:has-text('Ines'))", "row-omar"],
  ["label:has(input):text('email')", "label"],
  ["ul > li:has(button:text('Show')):first-child", "row-ines"],
  [':text-matches("^open", "i")', "h2"],
  ["h2:text('orders'), h1:text('orders') >> nth=0", "h1"],
  ["li >> nth=-1 >> button", "omar"],
  ["button >> visible=true >> nth=2", "details"],
  ['role=heading[name="Orders"]', "h1"],
  ['role=heading[name="open orders" i]', "h2"],
  ["role=heading[name=/^Open/]", "h2"],
  ["role=heading[level=2]", "h2"],
  ["role=checkbox[checked]", "gift"],
  ["id=email", "email"],
  ["data-testid=town", "town"],
  ["css=a[href='/a/b']", "link"],
  ["//li[2]/button", "omar"],
  ["#omar >> ..", "row-omar"],
  ["xpath=//ul >> xpath=li[1]", "row-ines"],
  ["getByRole('button', { name: 'show DETAILS' })", "details"],
  ["getByRole('button', { name: 'Show', exact: true }).last()", "omar"],
  ["getByRole('button', { disabled: true })", "off"],
  ['page.getByRole("heading", { name: /^open.(a|o),?/i, level: 2 })', "h2"],
  ["getByText('Orders', { exact: true })", "h1"],
  ["getByText('Don\\'t wait')", "off"],
  ["getByText(/b, c$/)", "link"],
  ["getByLabel('email')", "email"],
  ["getByLabel('Town')", "town"],
  ["getByLabel('Gift')", "gift"],
  ["getByPlaceholder('you@')", "email"],
  ["getByTitle('help')", "link"],
  ["getByTestId('town')", "town"],
  [
    "getByRole('listitem').filter({ hasText: 'Omar' }).getByRole('button')",
    "omar",
  ],
  ["locator('li', { hasNot: page.locator('#omar') })", "row-ines"],
  ["locator('li').nth(1).locator('button')", "omar"],
];
