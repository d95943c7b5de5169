import { memoize } from "../dom/cache";
import { getShadowRoot } from "../dom/shadow-roots";

const groupLabelsByControlId = memoize((root: Document | ShadowRoot) => {
  const labels =
    root instanceof Document
      ? root.getElementsByTagName("label")
      : root.querySelectorAll("label");
  return Map.groupBy(labels, (label) => label.htmlFor);
});

/** Replaces the native `labels` property, which scans the whole document for each control. */
export function getLabels(control: Element): HTMLLabelElement[] {
  const root = control.getRootNode();
  const labels: HTMLLabelElement[] = [];
  if (control.id && (root instanceof Document || root instanceof ShadowRoot)) {
    labels.push(...(groupLabelsByControlId(root).get(control.id) ?? []));
  }
  const wrappingLabel = control.closest<HTMLLabelElement>("label:not([for])");
  if (wrappingLabel) labels.push(wrappingLabel);
  return labels.filter((label) => label.control === control);
}

/**
 * Overrides two properties that `dom-accessibility-api` reads: `labels`, for speed, and `childNodes`, to include shadow content.
 * The isolated world has its own prototypes, so the page is unaffected.
 */
export function patchAccessibilityProperties(): void {
  for (const { prototype } of [
    HTMLButtonElement,
    HTMLInputElement,
    HTMLSelectElement,
    HTMLTextAreaElement,
  ]) {
    Object.defineProperty(prototype, "labels", {
      get(this: Element) {
        return getLabels(this);
      },
    });
  }
  Object.defineProperty(Element.prototype, "childNodes", {
    get(this: Element) {
      return Reflect.get(
        Node.prototype,
        "childNodes",
        getShadowRoot(this) ?? this,
      );
    },
  });
}
