// Orders from the shop at the URL given. Run it with:
// holdpoint exec --approval-timeout 600 -- node puppeteer-checkout.mjs URL
import { connect } from "puppeteer-core";

const browser = await connect({
  browserWSEndpoint: process.env.HOLDPOINT_CDP_URL,
  protocolTimeout: 0,
});
const page = await browser.newPage();
// The click on "Place order" returns only after a person has decided.
page.setDefaultTimeout(0);

/**
 * A locator would retry a denied click, so this uses `page.click`.
 * @param {string} name
 */
const clickAndWait = (name) =>
  Promise.all([
    page.waitForNavigation(),
    page.click(`::-p-aria(${name}[role="button"])`),
  ]);

await page.goto(process.argv[2]);
await clickAndWait("Add Pour-over kettle to basket");
await page.locator('::-p-aria(Full name[role="textbox"])').fill("Aspen Timber");
await page.locator('::-p-aria(Street[role="textbox"])').fill("14 Alder Lane");
await page.locator('::-p-aria(Town[role="textbox"])').fill("Galway");
await clickAndWait("Place order");
console.log(await page.$eval("h1", (heading) => heading.textContent));
await browser.disconnect();
