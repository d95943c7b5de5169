// Orders from the shop at the URL given. Run it with: holdpoint exec -- node playwright-checkout.mjs URL
import { chromium } from "playwright-core";

const browser = await chromium.connectOverCDP(process.env.HOLDPOINT_CDP_URL);
const page = await browser.newPage();
// The click on "Place order" returns only after a person has decided.
page.setDefaultTimeout(0);

await page.goto(process.argv[2]);
await page
  .getByRole("button", { name: "Add Pour-over kettle to basket" })
  .click();
await page.getByLabel("Full name").fill("Aspen Timber");
await page.getByLabel("Street").fill("14 Alder Lane");
await page.getByLabel("Town").fill("Galway");
await page.getByRole("button", { name: "Place order" }).click();
await page.waitForURL("**/orders/*");
console.log(await page.locator("h1").textContent());
await browser.close();
