// Finds the caption of a field that has no accessible name.
import { getParent } from "../dom/traversal";
import { getShortText } from "../text/reader";

const MAX_DEPTH = 5;
const MAX_CAPTION_LENGTH = 40;
const CAPTION_SELECTOR = "label, th, dt, [class*=label i]";
const FIELD_SELECTOR = "input:not([type=hidden]), textarea, [role=combobox]";

function hasField(element: Element): boolean {
  return (
    element.matches(FIELD_SELECTOR) || !!element.querySelector(FIELD_SELECTOR)
  );
}

/** Returns the text of the label-like element just before `field`, or an empty string if another field is in between. */
export function findCaption(field: Element): string {
  // Their text follows them.
  if (field.matches("[type=checkbox], [type=radio]")) return "";
  let ancestor: Element | null = field;
  for (let depth = 0; ancestor && depth < MAX_DEPTH; depth++) {
    let sibling = ancestor.previousElementSibling;
    for (; sibling; sibling = sibling.previousElementSibling) {
      // A custom list follows the `select` that it replaces.
      if (sibling.matches("select") && field.matches("[role=combobox]"))
        continue;
      if (hasField(sibling) || sibling.matches("select")) return "";
      const text = getShortText(sibling);
      // A currency sign or an icon may precede the field.
      if (!/\p{L}{2}/u.test(text)) continue;
      const isCaption = sibling.matches(CAPTION_SELECTOR) || text.endsWith(":");
      return isCaption && text.length <= MAX_CAPTION_LENGTH ? text : "";
    }
    ancestor = getParent(ancestor);
  }
  return "";
}
