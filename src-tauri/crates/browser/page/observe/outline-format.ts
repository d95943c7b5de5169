// Formats the parts of an outline line. Each non-empty result starts with its separator.
import { hasFieldRole, hasToggleRole } from "../aria/roles";
import {
  getCheckedState,
  getExpandedState,
  isDisabled,
  isSelected,
} from "../aria/states";
import { getDocumentLocation, getLinkUrl } from "../dom/location";
import { getDisplayValue, isNativeField } from "../forms/field";
import { markValue } from "../forms/value-markers";
import { normalizeText, truncateText } from "../text/normalize";
import { findIconHint } from "./icon-hints";

const MAX_HREF_LENGTH = 80;
const MAX_VALUE_LENGTH = 2000;
const LISTED_INPUT_TYPE =
  /^(date|time|month|week|datetime-local|file|color|password)$/;

export function formatName(name: string): string {
  return name ? ` ${JSON.stringify(name)}` : "";
}

/** Formats a guess at the purpose of a `control` with no name. It is marked, since a target cannot use it as a name. */
export function formatHint(control: Element): string {
  const hint = hasFieldRole(control) ? "" : findIconHint(control);
  return hint ? ` [hint=${JSON.stringify(hint)}]` : "";
}

/** Formats each state that applies to `element`, as in ` [checked] [required]`. */
export function formatStates(element: Element): string {
  let states = "";
  if (
    element instanceof HTMLInputElement &&
    LISTED_INPUT_TYPE.test(element.type)
  )
    states += ` [type=${element.getAttribute("type")}]`;
  const checkedState = getCheckedState(element);
  if (checkedState) {
    const stateName = hasToggleRole(element) ? "checked" : "pressed";
    states +=
      checkedState === "mixed" ? ` [${stateName}=mixed]` : ` [${stateName}]`;
  }
  const isExpanded = getExpandedState(element);
  if (isExpanded !== undefined)
    states += isExpanded ? " [expanded]" : " [collapsed]";
  if (isSelected(element)) states += " [selected]";
  if (element.matches(":disabled, [aria-disabled=true]") && isDisabled(element))
    states += " [disabled]";
  if (isNativeField(element) && element.hasAttribute("readonly"))
    states += " [readonly]";
  if (isNativeField(element) && element.required) states += " [required]";
  if (element.getAttribute("aria-invalid") === "true") states += " [invalid]";
  return states;
}

/** Formats a link's destination, relative to the document's origin if it has the same one. */
export function formatHref(element: Element): string {
  const href = element.getAttribute("href");
  if (!href || /^(#$|javascript:)/.test(href)) return "";
  const url = getLinkUrl(element);
  if (!url) return "";
  let destination = url.href;
  if (href.startsWith("#")) destination = url.hash;
  else if (url.origin === getDocumentLocation().origin)
    destination = url.href.slice(url.origin.length);
  return ` ${truncateText(destination, MAX_HREF_LENGTH)}`;
}

export function formatFieldValue(field: Element): string {
  const value = normalizeText(getDisplayValue(field));
  return value
    ? `: ${markValue(field, truncateText(value, MAX_VALUE_LENGTH))}`
    : "";
}

/** Formats the visible text of `control` if its `name` omits some of it, such as the price on a product card. */
export function formatUnnamedText(control: Element, name: string): string {
  const mayOmitText =
    control.hasAttribute("aria-label") ||
    control.hasAttribute("aria-labelledby") ||
    name.endsWith("…");
  if (!mayOmitText) return "";
  const text = normalizeText((control as HTMLElement).innerText ?? "");
  return text.length > 2 && !name.includes(text)
    ? `: ${truncateText(text, MAX_VALUE_LENGTH)}`
    : "";
}

export function formatBounds(element: Element): string {
  const { x, y, width, height } = element.getBoundingClientRect();
  return ` [at ${Math.round(x)},${Math.round(y)} size ${Math.round(width)}x${Math.round(height)}]`;
}

/** Formats a whole line that lists up to `maxCount` selectable options of `select`. */
export function formatOptionsLine(
  select: HTMLSelectElement,
  maxCount: number,
): string {
  const labels = [...select.options]
    .filter((option) => !option.hidden && !option.disabled)
    .map((option) => normalizeText(option.label));
  const omittedCount = labels.length - maxCount;
  const suffix =
    omittedCount > 0
      ? ` | … ${omittedCount} more (observe within it to see them)`
      : "";
  return `options: ${labels.slice(0, maxCount).join(" | ")}${suffix}`;
}
