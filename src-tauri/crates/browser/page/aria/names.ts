// Accessible names, with fallbacks for what a user sees and ARIA ignores.
import { computeAccessibleName } from "dom-accessibility-api";
import { memoize } from "../dom/cache";
import { getStyle, getStyleInfo } from "../dom/style";
import { normalizeText, truncateText } from "../text/normalize";
import { getShortText } from "../text/reader";
import { getRole, hasFieldRole, isInteractive } from "./roles";

const MAX_NAME_LENGTH = 200;

/** Computes the name exactly as ARIA defines it. */
export function computeAriaName(element: Element): string {
  const name = computeAccessibleName(element, {
    getComputedStyle: getStyle,
    computedStyleSupportsPseudoElements: false,
    hidden:
      !getStyleInfo(element).visible ||
      element.matches("[aria-hidden=true], [hidden]"),
  });
  return normalizeText(name);
}

/** Returns the ARIA name, or else a name from the element's placeholder, text or icon. */
export const getName = memoize((element: Element): string =>
  truncateText(
    computeAriaName(element) || computeFallbackName(element),
    MAX_NAME_LENGTH,
  ),
);

export function getNameOrText(element: Element): string {
  return getName(element) || getShortText(element);
}

function computeFallbackName(element: Element): string {
  const placeholder =
    element.getAttribute("placeholder") ??
    element.getAttribute("aria-placeholder") ??
    element.getAttribute("data-placeholder");
  if (placeholder || hasFieldRole(element))
    return normalizeText(placeholder ?? "");
  if (!isInteractive(element) && getRole(element) !== "generic") return "";
  return (
    getShortText(element) ||
    getIconName(element) ||
    getPseudoElementText(element)
  );
}

function getIconName(element: Element): string {
  const icon = element.querySelector("img[alt], [aria-label], [title]");
  return icon ? computeAriaName(icon) : "";
}

function getPseudoElementText(element: Element): string {
  const { content } = getComputedStyle(element, "::before");
  return /^"(.*[\p{L}\p{N}×✕].*)"$/u.exec(content)?.[1] ?? "";
}

/** Describes `element` for an error message, as in `button "Pay"` or `<div id="total">`. */
export function describeElement(element: Element): string {
  const role = getRole(element);
  const name = getNameOrText(element);
  const id = element.getAttribute("id");
  const idAttribute = id ? ` id="${truncateText(id, 40)}"` : "";
  const kind =
    role === "generic" ? `<${element.localName}${idAttribute}>` : role;
  return name ? `${kind} ${JSON.stringify(truncateText(name, 80))}` : kind;
}
