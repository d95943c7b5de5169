"""Orders from the shop at the URL given. Run it with: holdpoint exec -- python playwright_checkout.py URL"""

import os
import sys

from playwright.sync_api import sync_playwright

with sync_playwright() as playwright:
    browser = playwright.chromium.connect_over_cdp(os.environ["HOLDPOINT_CDP_URL"])
    page = browser.new_page()
    # The click on "Place order" returns only after a person has decided.
    page.set_default_timeout(0)

    page.goto(sys.argv[1])
    page.get_by_role("button", name="Add Pour-over kettle to basket").click()
    page.get_by_label("Full name").fill("Aspen Timber")
    page.get_by_label("Street").fill("14 Alder Lane")
    page.get_by_label("Town").fill("Galway")
    page.get_by_role("button", name="Place order").click()
    page.wait_for_url("**/orders/*")
    print(page.locator("h1").text_content())
    browser.close()
