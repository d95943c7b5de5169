// Finds the elements that may require a plan to stop: banners, spinners, CAPTCHAs and login forms.
import { getName } from "../aria/names";
import type {
  IndicatorKind,
  PageIndicator,
  Severity,
  Target,
} from "../bindings";
import { isInViewport } from "../dom/geometry";
import { createLiveQuery } from "../dom/live-query";
import { DIALOG_SELECTOR, isDialog } from "../dom/selectors";
import { getStyle } from "../dom/style";
import {
  findClosest,
  getChildElements,
  getParent,
  isWithin,
  queryAll,
} from "../dom/traversal";
import { isVisible } from "../dom/visibility";
import { isNativeField } from "../forms/field";
import { findMatches } from "../refs/locate";
import { normalizeText, truncateText } from "../text/normalize";
import { getVisibleLines } from "../text/reader";

type Detection = { kind: IndicatorKind; element: Element };

const MAX_INDICATORS_PER_KIND = 20;
const MAX_BANNER_LENGTH = 600;
const MAX_SPINNER_NAME_LENGTH = 80;
const MAX_LOGIN_FIELDS = 3;

const ALERT_SELECTOR =
  "[role=alert], [role=alertdialog], [aria-live=assertive]";
const CONTROL_SELECTOR =
  "a, button, input, select, textarea, [role=button], [role=link]";
const CANDIDATE_SELECTOR = [
  ALERT_SELECTOR,
  "[role=progressbar], [aria-busy=true], progress, input[type=password], iframe, [data-sitekey], img[alt*=captcha i]",
  ...["error", "danger", "spin", "load", "captcha", "turnstile"].map(
    (word) => `[class*=${word} i], [id*=${word} i]`,
  ),
].join();

// These match the result of `getClassWords`.
const ERROR_CLASS = /\b(error|errors|errorlist|danger|failure|critical)\b/;
const INFO_CLASS = /\b(success|info)\b/;
const BANNER_CLASS =
  /\b(alert|banner|toast|flash|notice|notification|message|msg|snackbar|callout|summary|errorlist)\b|(^| {2})errors?( {2}|$)/;
const SECTION_CLASS = /\b(header|heading|segment|section|zone|label|badge)\b/;
const SPINNER_CLASS =
  /\b(spinner|loader|throbber)\b|(^| {2})(is |animate |fa )?(loading|spin)( (overlay|indicator|icon))?( {2}|$)/;

const CAPTCHA_PATTERN = /captcha|turnstile|challenges\.cloudflare|arkoselabs/i;
const INVISIBLE_CAPTCHA_PATTERN =
  /\bbadge\b|size=invisible|\bnotice\b|\bterms\b/;

const queryCandidates = createLiveQuery(CANDIDATE_SELECTOR);
const indicatorIds = new WeakMap<Element, string>();

/** Splits the classes and id of `element` into lowercase words, with one space within a name and two between names. */
function getClassWords(element: Element): string {
  return [...element.classList, element.getAttribute("id") ?? ""]
    .map((name) =>
      name.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[-_]+/g, " "),
    )
    .join("  ")
    .toLowerCase()
    .trim();
}

function hasRedText(element: Element): boolean {
  const channels = getStyle(element).color.match(/[\d.]+/g) ?? [];
  const [red = 0, green = 0, blue = 0] = channels.map(Number);
  return red > 130 && Math.max(green, blue) < red * 0.4;
}

function getSeverity(element: Element): Severity {
  const classWords = [element, ...getChildElements(element)]
    .map(getClassWords)
    .join("  ");
  if (ERROR_CLASS.test(classWords)) return "error";
  if (INFO_CLASS.test(classWords)) return "info";
  return hasRedText(element) ? "error" : "unstated";
}

/** A settings page styles its section of destructive actions, with its heading and buttons, like an error. */
function isDangerZone(element: Element, classWords: string): boolean {
  return (
    SECTION_CLASS.test(classWords) ||
    element.matches("h2, h3, h4, h5, h6, :has(form, button[class*=danger])")
  );
}

/** An `alertdialog` that asks a question and offers a choice reports no error, however it is styled. */
function isConfirmation(element: Element): boolean {
  return (
    element.matches("[role=alertdialog]") &&
    /[?？]/.test(element.textContent) &&
    element.querySelectorAll("button, [role=button]").length > 1 &&
    !/\b(error|failed)\b/i.test(element.textContent)
  );
}

function isBanner(element: Element, classWords: string): boolean {
  const hasBannerMarkup =
    element.matches(ALERT_SELECTOR) ||
    (ERROR_CLASS.test(classWords) &&
      BANNER_CLASS.test(classWords) &&
      !isDangerZone(element, classWords));
  if (!hasBannerMarkup || isConfirmation(element)) return false;
  if (
    element.matches(CONTROL_SELECTOR) ||
    element.querySelector("input, select, textarea") ||
    element.closest("pre, code, td")
  )
    return false;
  const { length } = normalizeText(element.textContent);
  return length > 0 && length < MAX_BANNER_LENGTH;
}

function isSpinner(element: Element, classWords: string): boolean {
  const hasSpinnerMarkup =
    element.matches("[role=progressbar], progress, [aria-busy=true]") ||
    SPINNER_CLASS.test(classWords);
  // Excludes determinate progress bars and lazy images.
  return (
    hasSpinnerMarkup &&
    !element.matches(
      "[aria-valuenow], progress[value], img[loading], html, body",
    ) &&
    isInViewport(element) &&
    !isAwaitingDialog(element)
  );
}

/** A button stays busy while the dialog that it opened is waiting for an answer. */
function isAwaitingDialog(element: Element): boolean {
  return (
    !!element.closest(CONTROL_SELECTOR) &&
    !findClosest(element, isDialog) &&
    queryAll(DIALOG_SELECTOR).some(isVisible)
  );
}

function isCaptcha(element: Element, classWords: string): boolean {
  const attributes = ["src", "title", "alt"].map(
    (name) => element.getAttribute(name) ?? "",
  );
  const identifiers = [classWords, ...attributes].join(" ");
  if (
    !CAPTCHA_PATTERN.test(identifiers) &&
    !element.hasAttribute("data-sitekey")
  )
    return false;
  const isInvisible =
    INVISIBLE_CAPTCHA_PATTERN.test(identifiers) ||
    element.matches("a, button, [data-size=invisible]");
  return !isInvisible && !element.closest(".grecaptcha-badge");
}

/** Finds the login form whose password field is `field`. Excludes forms that set a password or are in the page's periphery. */
function findLoginForm(field: Element): Element | null {
  if (
    !field.matches("input[type=password]:not([autocomplete~=new-password])") ||
    !isVisible(field)
  )
    return null;
  const form =
    field.closest("form") ??
    findClosest(getParent(field), (ancestor) =>
      ancestor.querySelector("button, [type=submit]"),
    ) ??
    field;
  const inputs = [
    ...form.querySelectorAll("input:not([type=checkbox])"),
  ].filter((input) => isNativeField(input) && isVisible(input));
  const passwordCount = inputs.filter((input) =>
    input.matches("[type=password]"),
  ).length;
  const isLogin = inputs.length <= MAX_LOGIN_FIELDS && passwordCount <= 1;
  return isLogin && !form.closest("header, nav, aside, footer") ? form : null;
}

function classifyCandidate(element: Element): Detection | null {
  const loginForm = findLoginForm(element);
  if (loginForm) return { kind: "login_form", element: loginForm };
  const classWords = getClassWords(element);
  if (isCaptcha(element, classWords)) return { kind: "captcha", element };
  if (isBanner(element, classWords)) return { kind: "banner", element };
  return isSpinner(element, classWords) ? { kind: "spinner", element } : null;
}

/** Returns the visible indicators, without those nested in another of the same kind. */
function detectIndicators(): Detection[] {
  const detections: Detection[] = [];
  for (const candidate of queryCandidates()) {
    const detection = classifyCandidate(candidate);
    if (!detection) continue;
    const sameKind = detections.filter(({ kind }) => kind === detection.kind);
    if (
      sameKind.length >= MAX_INDICATORS_PER_KIND ||
      !isVisible(detection.element)
    )
      continue;
    if (!sameKind.some(({ element }) => isWithin(detection.element, element)))
      detections.push(detection);
  }
  return detections;
}

/** True if a plan that has `target` as one of its targets expects the indicator. */
function isExpectedByTarget(
  { kind, element }: Detection,
  target: Element,
): boolean {
  if (isWithin(target, element)) return true;
  // A plan that fills another field, as in a guest checkout, bypasses the login form deliberately.
  if (
    kind === "login_form" &&
    target.matches("input, textarea") &&
    isNativeField(target) &&
    isVisible(target)
  )
    return true;
  return (
    !!element.textContent.trim() &&
    isWithin(element, target) &&
    normalizeText(target.textContent) === normalizeText(element.textContent)
  );
}

function findMatchesOrNone(target: Target): Element[] {
  try {
    return findMatches(target);
  } catch {
    // The step with the invalid or stale target reports the error itself.
    return [];
  }
}

function getIndicatorId(element: Element): string {
  const id = indicatorIds.get(element) ?? String(Math.random());
  indicatorIds.set(element, id);
  return id;
}

function getIndicatorText({ kind, element }: Detection): string {
  if (kind === "spinner")
    return truncateText(getName(element), MAX_SPINNER_NAME_LENGTH);
  return truncateText(getVisibleLines(element).join(" "), MAX_BANNER_LENGTH);
}

/** `targets` are the targets of the running plan. */
export function listIndicators(targets: Target[]): PageIndicator[] {
  const detections = detectIndicators();
  const targetElements = detections.length
    ? targets.flatMap(findMatchesOrNone)
    : [];
  return detections.map((detection) => ({
    kind: detection.kind,
    id: getIndicatorId(detection.element),
    text: getIndicatorText(detection),
    severity: getSeverity(detection.element),
    containsTarget: targetElements.some((target) =>
      isExpectedByTarget(detection, target),
    ),
  }));
}
