// Finds modals and banners, and the controls that dismiss them.
import { getName } from "../aria/names";
import { hasFieldRole, hasToggleRole, isInteractive } from "../aria/roles";
import { memoize } from "../dom/cache";
import { isInViewport } from "../dom/geometry";
import { DIALOG_SELECTOR } from "../dom/selectors";
import { getStyle, isFixedOrSticky } from "../dom/style";
import {
  findClosest,
  findDescendants,
  getChildElements,
  getElementAtPoint,
  getParent,
  isWithin,
  queryAll,
} from "../dom/traversal";
import { isRendered } from "../dom/visibility";
import { createTextReader } from "../text/reader";
import {
  classifyDismissControl,
  DISMISS_KINDS,
  isConsentText,
} from "./overlay-words";

/** Fractions of the viewport's width and height. The first is its centre. */
const SAMPLE_POINTS = [
  [0.5, 0.5],
  [0.5, 0.97],
  [0.5, 0.88],
  [0.1, 0.92],
  [0.9, 0.92],
  [0.5, 0.03],
  [0.9, 0.1],
] as const;
const MAX_OVERLAY_CONTROLS = 80;
const MAX_SIBLINGS = 30;
const MIN_MODAL_COVERAGE = 0.8;

const readOverlayText = createTextReader({ maxNodes: 1500, maxLength: 6000 });

function isConsentNotice(overlay: Element): boolean {
  return isConsentText(readOverlayText(overlay) ?? "");
}

function findButtonsAndLinks(overlay: Element): Element[] {
  const isInnermostControl = (element: Element) =>
    isInteractive(element) && !element.querySelector("button, a[href]");
  return findDescendants(
    overlay,
    isInnermostControl,
    MAX_OVERLAY_CONTROLS,
  ).filter(
    (control) =>
      isRendered(control) && !hasFieldRole(control) && !hasToggleRole(control),
  );
}

/** Finds the controls that dismiss `overlay`, best first. */
export const findDismissControls = memoize((overlay: Element): Element[] => {
  const controls = findButtonsAndLinks(overlay);
  const isInConsentNotice = isConsentNotice(overlay);
  const hasSingleButton =
    controls.filter((control) => !control.hasAttribute("href")).length === 1;
  const controlsByKind = Map.groupBy(controls, (control) =>
    classifyDismissControl({
      name: getName(control),
      identifiers: `${control.getAttribute("class")} ${control.id}`,
      isInConsentNotice,
      hasSingleButton,
    }),
  );
  return DISMISS_KINDS.flatMap((kind) => controlsByKind.get(kind) ?? []);
});

export function isModal(overlay: Element): boolean {
  return overlay.matches(":modal, [aria-modal=true]") || coversPage(overlay);
}

function hasInFlowSiblingWithText(element: Element): boolean {
  if (element === document.body) return false;
  return getChildElements(getParent(element), MAX_SIBLINGS).some(
    (sibling) =>
      sibling !== element &&
      !isFixedOrSticky(sibling) &&
      readOverlayText(sibling)?.trim() !== "",
  );
}

/** True if `element` fills most of the viewport and has content behind it, unlike an app that is one fixed box. */
function coversPage(element: Element): boolean {
  const box = element.getBoundingClientRect();
  if (box.width * box.height < MIN_MODAL_COVERAGE * innerWidth * innerHeight)
    return false;
  return (
    !element.querySelector("main, nav, [role=main]") &&
    !!findClosest(element, hasInFlowSiblingWithText)
  );
}

function isFloatingLayer(element: Element): boolean {
  return (
    isFixedOrSticky(element) ||
    (getStyle(element).position === "absolute" &&
      getParent(element) === document.body)
  );
}

/** A bar whose only dismiss control is "Cancel" is a form's action bar. */
function isDismissibleBanner(layer: Element): boolean {
  const controls = findDismissControls(layer);
  return (
    controls.length > 0 &&
    (isConsentNotice(layer) ||
      !controls.every((control) => /^cancel$/i.test(getName(control))))
  );
}

function isOverlayLayer(layer: Element): boolean {
  const hasContent =
    !!readOverlayText(layer)?.trim() || layer.matches("iframe, :has(iframe)");
  if (!hasContent || layer.matches("header, nav, :has(nav, main)"))
    return false;
  return isDismissibleBanner(layer) || coversPage(layer);
}

/** Finds the open dialogs and the floating layers that act as overlays, topmost first. */
export function findOverlays(): Element[] {
  const overlays = queryAll(DIALOG_SELECTOR)
    .filter((dialog) => isRendered(dialog) && isInViewport(dialog))
    .toReversed();
  const hits = SAMPLE_POINTS.map(([x, y]) =>
    getElementAtPoint({ x: x * innerWidth, y: y * innerHeight }),
  );
  for (const hit of hits) {
    const layer = findClosest(hit, isFloatingLayer);
    if (
      !layer ||
      overlays.some(
        (overlay) => isWithin(overlay, layer) || isWithin(layer, overlay),
      )
    )
      continue;
    if (isOverlayLayer(layer)) overlays.push(layer);
  }
  const isNested = (overlay: Element) =>
    overlays.some(
      (other) =>
        other !== overlay &&
        isWithin(overlay, other) &&
        !isFixedOrSticky(overlay),
    );
  const centerHit = hits[0]!;
  return overlays
    .filter((overlay) => !isNested(overlay))
    .toSorted(
      (first, second) =>
        Number(isWithin(centerHit, second)) -
        Number(isWithin(centerHit, first)),
    );
}
