// Detects the changes to what a document renders that cause no DOM mutation.
import { getPointerListenerCount } from "../aria/roles";
import { getFrameRegistrationCount } from "../dom/frames";
import { getAllRoots } from "../dom/shadow-roots";
import { listStyledElements } from "../dom/style";
import { hidesSubtree } from "../dom/visibility";
import { getRuleRevision } from "./rule-edits";

/** Each can restyle or move elements. */
const RENDER_EVENT_TYPES = [
  "pointerover",
  "pointerdown",
  "pointerup",
  "scroll",
  "toggle",
  "load",
  "animationend",
  "transitionend",
  "fullscreenchange",
];
const VISIBILITY_OPTIONS = { visibilityProperty: true, opacityProperty: true };

export interface RenderState {
  signature: string;
  /** The elements whose style was read, with whether each was drawn. */
  visibilityByElement: Map<Element, boolean>;
  hiddenRoots: Element[];
}

let eventCount = 0;
const idsBySheet = new WeakMap<CSSStyleSheet, number>();
let sheetCount = 0;

function countEvent(): void {
  eventCount++;
}

/** The rules of a style sheet from another origin cannot be read, and no script can change them. */
function countRules(sheet: CSSStyleSheet): number {
  try {
    return sheet.disabled ? -1 : sheet.cssRules.length;
  } catch {
    return 0;
  }
}

/** A script can replace an adopted sheet with another that has as many rules. */
function describeSheet(sheet: CSSStyleSheet): number[] {
  if (!idsBySheet.has(sheet)) idsBySheet.set(sheet, sheetCount++);
  return [idsBySheet.get(sheet)!, countRules(sheet)];
}

function computeSignature(): string {
  const sheets = getAllRoots().map((root) =>
    [...root.styleSheets, ...root.adoptedStyleSheets].map(describeSheet),
  );
  return JSON.stringify([
    eventCount,
    getPointerListenerCount(),
    getFrameRegistrationCount(),
    location.href,
    document.designMode,
    [innerWidth, innerHeight, scrollX, scrollY],
    document.documentElement?.scrollHeight,
    sheets,
    getRuleRevision(),
  ]);
}

/** An empty element, such as an icon, gets its size when its CSS image or font loads, which fires no event. */
function isDrawn(element: Element): boolean {
  if (!element.checkVisibility(VISIBILITY_OPTIONS)) return false;
  if (element.hasChildNodes()) return true;
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0;
}

/** Call after a traversal, while its styles are still cached. */
export function captureRenderState(hiddenRoots: Element[]): RenderState {
  for (const type of RENDER_EVENT_TYPES)
    document.addEventListener(type, countEvent, {
      capture: true,
      passive: true,
    });
  const visibilityByElement = new Map<Element, boolean>();
  for (const element of listStyledElements())
    visibilityByElement.set(element, isDrawn(element));
  return { signature: computeSignature(), visibilityByElement, hiddenRoots };
}

export function isRenderStateCurrent(state: RenderState): boolean {
  if (state.signature !== computeSignature()) return false;
  for (const [element, wasVisible] of state.visibilityByElement) {
    if (isDrawn(element) !== wasVisible) return false;
  }
  return state.hiddenRoots.every(hidesSubtree);
}
