// Detects edits to style rules. They cause no mutation, and serializing every rule at each observation is slow.
// So the main world records which rules a script can have edited, and the driver's world asks through an event.
import { memoizeValue } from "../dom/cache";

const QUERY_EVENT_TYPE = "holdpoint-rule-edits";

/** By interface, the methods and setters that edit rules. */
const MUTATORS = {
  CSSStyleSheet: [
    "insertRule",
    "deleteRule",
    "addRule",
    "removeRule",
    "replace",
    "replaceSync",
  ],
  CSSGroupingRule: ["insertRule", "deleteRule"],
  CSSStyleRule: ["insertRule", "deleteRule", "selectorText"],
  CSSKeyframesRule: ["appendRule", "deleteRule", "name"],
  CSSKeyframeRule: ["keyText"],
  MediaList: ["appendMedium", "deleteMedium", "mediaText"],
};
/** By interface, the getters of a rule's declarations. A script can keep the result and edit it at any time. */
const DECLARATION_GETTERS = {
  CSSStyleRule: ["style", "styleMap"],
  CSSNestedDeclarations: ["style"],
  CSSKeyframeRule: ["style"],
};

/** Makes the first of `parts` that each of `members` has call `handleCall` with its receiver. */
function interceptMembers(
  members: Record<string, string[]>,
  parts: ("value" | "get" | "set")[],
  handleCall: (receiver: unknown) => void,
): void {
  for (const [interfaceName, keys] of Object.entries(members)) {
    const prototype: object =
      Reflect.get(window, interfaceName)?.prototype ?? {};
    for (const key of keys) {
      const descriptor = Object.getOwnPropertyDescriptor(prototype, key) ?? {};
      const part = parts.find((candidate) => descriptor[candidate]);
      if (!part) continue;
      descriptor[part] = new Proxy(descriptor[part], {
        apply(native, receiver, args) {
          const result: unknown = Reflect.apply(native, receiver, args);
          handleCall(receiver);
          return result;
        },
      });
      Object.defineProperty(prototype, key, descriptor);
    }
  }
}

/** Runs in the main world, before the page's scripts. */
export function trackRuleEdits(): void {
  let hasEdits = false;
  /** Null until the next query. */
  const textsByRule = new Map<CSSRule, string | null>();
  interceptMembers(MUTATORS, ["value", "set"], () => (hasEdits = true));
  interceptMembers(DECLARATION_GETTERS, ["get"], (rule) => {
    if (rule instanceof CSSRule && !textsByRule.has(rule))
      textsByRule.set(rule, null);
  });
  const handleQuery = (event: Event) => {
    event.stopImmediatePropagation();
    for (const [rule, previousText] of textsByRule) {
      const text = rule.cssText;
      hasEdits ||= text !== previousText;
      if (rule.parentStyleSheet) textsByRule.set(rule, text);
      else textsByRule.delete(rule);
    }
    if (!hasEdits) event.preventDefault();
    hasEdits = false;
  };
  addEventListener(QUERY_EVENT_TYPE, handleQuery, true);
}

let ruleRevision = 0;

/** Runs in the driver's world. The result grows after an edit, and also if the main world does not answer. */
export const getRuleRevision = memoizeValue((): number => {
  if (dispatchEvent(new Event(QUERY_EVENT_TYPE, { cancelable: true })))
    ruleRevision++;
  return ruleRevision;
});
