import { expect, test } from "vitest";
import { getElement, renderHtml } from "../test-support";
import { computeContext, findScope } from "./scope";

test.each([
  [
    "its table row",
    '<table><tr><td>Lamp</td><td><button>Delete</button></td></tr><tr><td>Desk</td><td><button id="control">Delete</button></td></tr></table>',
    "Desk",
  ],
  [
    "its card",
    '<div><p>Lamp</p><button>Buy</button></div><div><p>Desk</p><button id="control">Buy</button></div>',
    "Desk",
  ],
  [
    "the siblings before it in a flat list",
    '<p>Lamp</p><button>Buy</button><p>Desk</p><button id="control">Buy</button>',
    "Desk",
  ],
  [
    "its form, without feedback",
    '<form><p>Total $10</p><p class="error">Required</p><button id="control">Pay</button></form>',
    "Total $10",
  ],
  [
    "empty in a menu",
    '<p>Welcome</p><nav><a id="control" href="/cart">Cart</a></nav>',
    "",
  ],
])("the context of a control is %s", (_, html, expected) => {
  renderHtml(html);
  const control = getElement("#control");
  expect(computeContext(findScope(control), control)).toBe(expected);
});
