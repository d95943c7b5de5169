// Forms. A field named "action" or "elements" shadows that property of its form, so those properties are never read directly.
import { findClosest } from "../dom/traversal";

export function getOwnerForm(element: Element): HTMLFormElement | null {
  if ("form" in element && element.form instanceof HTMLFormElement)
    return element.form;
  return findClosest(
    element,
    (ancestor) => ancestor instanceof HTMLFormElement,
  ) as HTMLFormElement | null;
}

/** Returns the form that a click on `element` submits. */
export function getSubmittedForm(element: Element): HTMLFormElement | null {
  const isSubmitButton =
    (element instanceof HTMLButtonElement ||
      element instanceof HTMLInputElement) &&
    /^(submit|image)$/.test(element.type);
  return isSubmitButton ? getOwnerForm(element) : null;
}

export function getFormElements(form: HTMLFormElement): Element[] {
  return [...Reflect.get(HTMLFormElement.prototype, "elements", form)];
}

/** Returns the method and URL with which `submitter` submits `form`. */
export function getFormTarget(
  form: HTMLFormElement,
  submitter: Element,
): { method: string; action: string } {
  const method =
    submitter.getAttribute("formmethod") ?? form.getAttribute("method") ?? "";
  const action =
    submitter.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
  return {
    method: /^(post|dialog)$/i.test(method) ? method.toUpperCase() : "GET",
    action: action
      ? (URL.parse(action, document.baseURI)?.href ?? action)
      : location.href,
  };
}
