// The last check of an input, made as its trusted event arrives.
// These are the window's first listeners, so an event that they cancel reaches no listener of the page.
import { getName } from "../aria/names";
import { hasFieldRole } from "../aria/roles";
import { DRIVER_POINTER_TWIST } from "../bindings";
import { invalidateCaches } from "../dom/cache";
import { recordInputTime } from "../dom/mutations";
import {
  getElementAtPoint,
  getFocusedElement,
  isWithin,
} from "../dom/traversal";
import type { Sample } from "../fingerprint/sample";
import { isSamePageUrl } from "../fingerprint/urls";
import { markAgentInput, markOperatorInput } from "../forms/field-signals";
import { isUnchanged, type RefEntry } from "../refs/registry";
import { isEqualIgnoringNumbers } from "../text/diff";
import { hitsTarget } from "./hit-test";

/** A key guard that the driver never disarms must not block the operator's keys for good. */
const KEY_GUARD_TIMEOUT_MS = 10_000;
const EVENTS_AFTER_POINTER_DOWN = [
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];
const KEY_EVENTS = ["keydown", "keypress", "keyup", "beforeinput", "textInput"];
const TEXT_INPUT_EVENTS = ["keydown", "beforeinput", "paste"];

/**
 * - `missed`: no event arrived.
 * - `stopped`: the guard blocked the first event.
 * - `pressed`: the button went down on the target, but no click on it followed.
 * - `delivered`: the target received the input.
 */
export type Delivery = "missed" | "stopped" | "pressed" | "delivered";

type Guard = { delivery: Delivery } & (
  | {
      device: "pointer";
      target: RefEntry;
      /** `target` with the label that it has under the pointer. */
      hoveredTarget: RefEntry | undefined;
      /** `press` checks only the `pointerdown`, as a drag requires. */
      mode: "click" | "press";
    }
  | {
      device: "keyboard";
      /** Null blocks all keys, because they are meant for another frame. */
      target: Element | null;
      expiresAt: number;
    }
);

let guard: Guard | undefined;
/** True from a blocked pointer event until the next `pointerdown`. */
let isBlockingPointer = false;
let focusAtPointerDown: Element | null = null;
/** Until this value of `Date.now()`, text input with no guard is a CDP client's. */
let clientKeysExpireAt = 0;

function cancelEvent(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function getHitElement(event: MouseEvent): Element | null {
  const [eventTarget] = event.composedPath();
  return eventTarget instanceof Element
    ? getElementAtPoint({ x: event.clientX, y: event.clientY }, eventTarget)
    : null;
}

function isUnchangedUnderPointer(
  target: RefEntry,
  hoveredTarget?: RefEntry,
): boolean {
  return (
    isUnchanged(target, "hover-effects") ||
    (!!hoveredTarget && isUnchanged(hoveredTarget, "hover-effects"))
  );
}

function isExpectedPress(event: PointerEvent): boolean {
  if (guard?.device !== "pointer" || guard.delivery === "stopped") return false;
  const { target, hoveredTarget } = guard;
  return (
    hitsTarget(getHitElement(event), target.element) &&
    isUnchangedUnderPointer(target, hoveredTarget) &&
    isSamePageUrl(target.sample.fingerprint.frame, location.href)
  );
}

/**
 * Only the driver's presses have `DRIVER_POINTER_TWIST`. A document that expects no press, such as one that has just
 * replaced the target's or a frame that has moved over it, can therefore block them and still admit the operator's.
 */
function checkPointerDown(event: PointerEvent): void {
  if (!event.isTrusted) return;
  isBlockingPointer = false;
  if (event.twist !== DRIVER_POINTER_TWIST) return;
  invalidateCaches();
  isBlockingPointer = !isExpectedPress(event);
  focusAtPointerDown = getFocusedElement();
  if (guard?.delivery === "missed")
    guard.delivery = isBlockingPointer ? "stopped" : "pressed";
  if (isBlockingPointer) cancelEvent(event);
}

/** The press blurs a field, which may update a nearby total or the amount in "Pay $10". That is an effect of the agent's edit. */
function isUnchangedSincePress(
  target: RefEntry,
  hoveredTarget?: RefEntry,
): boolean {
  if (isUnchangedUnderPointer(target, hoveredTarget)) return true;
  const { scope, fingerprint } = target.sample;
  const hasBlurredNearbyField =
    !!focusAtPointerDown &&
    hasFieldRole(focusAtPointerDown) &&
    (!scope?.isItem || isWithin(focusAtPointerDown, scope.root));
  return (
    hasBlurredNearbyField &&
    isEqualIgnoringNumbers(fingerprint.name, getName(target.element))
  );
}

function checkEventAfterPointerDown(event: Event): void {
  // A click with a `detail` of 0 comes from the keyboard, or from a label on behalf of its control.
  if (
    !event.isTrusted ||
    (event.type === "click" && !(event as MouseEvent).detail)
  )
    return;
  if (isBlockingPointer) return cancelEvent(event);
  if (guard?.device !== "pointer" || guard.delivery !== "pressed") return;
  invalidateCaches();
  const hit = getHitElement(event as MouseEvent);
  const isCaptured =
    !!hit &&
    event instanceof PointerEvent &&
    hit.hasPointerCapture(event.pointerId);
  if (guard.mode === "press" || isCaptured) {
    guard.delivery = "delivered";
  } else if (
    !hitsTarget(hit, guard.target.element) ||
    !isUnchangedSincePress(guard.target, guard.hoveredTarget)
  ) {
    isBlockingPointer = true;
    cancelEvent(event);
  } else if (/click|contextmenu/.test(event.type)) {
    guard.delivery = "delivered";
  }
}

function getActiveKeyGuard() {
  return guard?.device === "keyboard" && Date.now() <= guard.expiresAt
    ? guard
    : undefined;
}

function checkKeyEvent(event: Event): void {
  const keyGuard = getActiveKeyGuard();
  if (!event.isTrusted || !keyGuard) return;
  if (keyGuard.delivery === "stopped") return cancelEvent(event);
  if (keyGuard.target && isWithin(getFocusedElement(), keyGuard.target)) {
    keyGuard.delivery = "delivered";
    return;
  }
  // A key such as Tab moves the focus. Its `keyup` may reach the new element, but no text may.
  if (event.type === "keyup") return;
  if (keyGuard.delivery === "missed") keyGuard.delivery = "stopped";
  cancelEvent(event);
}

/** The driver arms the guard for all of its keys, so trusted text input with no guard is the operator's. */
function recordInputSource(event: Event): void {
  const isText =
    !(event instanceof KeyboardEvent) ||
    ([...event.key].length === 1 && !event.ctrlKey && !event.metaKey);
  if (!event.isTrusted || !isText) return;
  invalidateCaches();
  if (!getActiveKeyGuard() && Date.now() > clientKeysExpireAt)
    markOperatorInput();
  else if (event.type === "beforeinput") markAgentInput();
}

/** Idempotent. It runs again before each input, because `document.open` removes all listeners. */
export function installGuardListeners(): void {
  addEventListener("pointerdown", checkPointerDown, true);
  for (const type of EVENTS_AFTER_POINTER_DOWN)
    addEventListener(type, checkEventAfterPointerDown, true);
  for (const type of KEY_EVENTS) addEventListener(type, checkKeyEvent, true);
  for (const type of TEXT_INPUT_EVENTS)
    addEventListener(type, recordInputSource, true);
}

function armGuard(newGuard: Guard): void {
  installGuardListeners();
  recordInputTime();
  guard = newGuard;
}

/** Admits the driver's next press only if it hits `target` and that is unchanged, or is as in `hoverSample`. */
export function restrictPointerTo(
  target: RefEntry,
  mode: "click" | "press",
  hoverSample?: Sample,
): void {
  const hoveredTarget = hoverSample && { ...target, sample: hoverSample };
  armGuard({
    device: "pointer",
    target,
    hoveredTarget,
    mode,
    delivery: "missed",
  });
}

/** Admits keys only while the focus is within `target`. Null blocks all keys. */
export function restrictKeysTo(target: Element | null): void {
  armGuard({
    device: "keyboard",
    target,
    expiresAt: Date.now() + KEY_GUARD_TIMEOUT_MS,
    delivery: "missed",
  });
}

/** Attributes text input to the agent until the guard is disarmed, and blocks none of it. */
export function expectClientKeys(): void {
  clientKeysExpireAt = Date.now() + KEY_GUARD_TIMEOUT_MS;
}

/** Removes the guard, and returns how far its input was delivered. */
export function disarmGuard(): Delivery {
  const delivery = guard?.delivery ?? "missed";
  guard = undefined;
  clientKeysExpireAt = 0;
  return delivery;
}
