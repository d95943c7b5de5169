// The table of resolved targets. The driver refers to each by a numeric handle for the duration of a step.
import type { Gesture, InputContext, InputIntent, Target } from "../bindings";
import { getParent } from "../dom/traversal";
import { ActionabilityError } from "../errors";
import type { Sample } from "../fingerprint/sample";
import { locateEntry } from "../refs/locate";
import type { RefEntry } from "../refs/registry";
import { resolveEntry } from "../refs/resolve";

const MAX_HANDLES = 32;

export interface InputTarget {
  intent: Pick<InputIntent, "action" | "key" | "point">;
  /** The element that receives the input. */
  entry: RefEntry;
  /** The control that the input activates. For Enter in a field, that is the form's submit button. */
  controlEntry: RefEntry;
  gesture: Gesture;
  /** The overlay that a `dismiss` closes. */
  overlay?: Element;
  /** The ARIA options that were rendered before the list of a `select` opened. */
  preexistingOptions?: Set<Element>;
  /** Whether the element was selected just before the pointer's latest press. */
  wasSelected?: boolean;
  /** The element as it is under the pointer, if that changes its label. */
  hoverSample?: Sample | undefined;
  /** The latest input context that was read while the control was in the page. */
  lastContext?: InputContext;
  /** The control's ancestors as the input was dispatched, nearest first. */
  ancestorsAtDispatch?: Element[];
}

const targetsByHandle = new Map<number, InputTarget>();
let lastHandle = 0;

export function createHandle(target: InputTarget): number {
  lastHandle++;
  targetsByHandle.set(lastHandle, target);
  targetsByHandle.delete(lastHandle - MAX_HANDLES);
  return lastHandle;
}

export function getInputTarget(handle: number): InputTarget {
  const target = targetsByHandle.get(handle);
  if (!target)
    throw new ActionabilityError(
      "STALE_ELEMENT",
      "The target is no longer known. Observe the page again.",
    );
  return target;
}

/** Records the control's ancestors, since the page may remove the control in response to the input. */
export function recordControlAncestors(handle: number): void {
  const target = getInputTarget(handle);
  const ancestors: Element[] = [];
  let ancestor = getParent(target.controlEntry.element);
  while (ancestor) {
    ancestors.push(ancestor);
    ancestor = getParent(ancestor);
  }
  target.ancestorsAtDispatch = [...ancestors, document.body];
}

/** Returns the element of `handle`, and rebinds the handle if the page has re-rendered it. Throws if it is stale. */
export function resolveHandle(handle: number): Element {
  const target = getInputTarget(handle);
  const element = resolveEntry(target.entry);
  if (element !== target.entry.element)
    target.entry = { ...target.entry, element };
  return element;
}

/** Creates a handle for use by a script, so the element may be disabled, covered or hidden. */
export function retainElement(target: Target): number {
  const entry = locateEntry(target, { allowHidden: true });
  resolveEntry(entry);
  return createHandle({
    intent: { action: "hover" },
    entry,
    controlEntry: entry,
    gesture: "move",
  });
}
