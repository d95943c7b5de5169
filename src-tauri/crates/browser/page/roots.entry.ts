// Sends each new shadow root to the driver's world. A closed root stays closed to the page.
// It also tracks edits to style rules. It runs in the page's main world, before the page's scripts.
import { sendNodes } from "./dom/node-transfer";
import { trackRuleEdits } from "./observe/rule-edits";

trackRuleEdits();

Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
  apply(attachShadow, host, args) {
    const root: ShadowRoot = Reflect.apply(attachShadow, host, args);
    sendNodes("holdpoint-roots", [root]);
    return root;
  },
});
