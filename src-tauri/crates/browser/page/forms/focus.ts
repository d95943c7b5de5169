// Detects that the page has moved the focus, so that the agent's keys do not go to the wrong element.
import { describeElement } from "../aria/names";
import { isWidget } from "../aria/roles";
import { getFocusedElement } from "../dom/traversal";
import { isRendered } from "../dom/visibility";
import { ActionabilityError } from "../errors";
import { acceptsText } from "./field";

let expectedFocus: Element | null = null;

/** Call when the agent has caused or observed the current focus. */
export function recordExpectedFocus(): void {
  expectedFocus = getFocusedElement();
}

/** Returns the element that receives keys. Throws once if the page has moved the focus from a text field to another control. */
export function resolveKeyTarget(): Element {
  const element = getFocusedElement() ?? document.documentElement;
  if (
    expectedFocus?.isConnected &&
    element !== expectedFocus &&
    acceptsText(expectedFocus) &&
    isRendered(expectedFocus) &&
    (acceptsText(element) || isWidget(element))
  ) {
    const reason = `The page moved the focus from ${describeElement(expectedFocus)} to ${describeElement(element)}, so no key was pressed.`;
    recordExpectedFocus();
    throw new ActionabilityError("STALE_ELEMENT", reason);
  }
  return element;
}
