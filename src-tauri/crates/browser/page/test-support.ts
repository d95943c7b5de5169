// Renders markup in jsdom for unit tests. jsdom has no layout, so every displayed element gets the same box.
import { vi } from "vitest";
import { invalidateCaches } from "./dom/cache";

/** Replaces the content of the body with `html`. */
export function renderHtml(html: string): void {
  vi.spyOn(Element.prototype, "getBoundingClientRect").mockReturnValue(
    new DOMRect(0, 0, 100, 20),
  );
  Element.prototype.checkVisibility = () => true;
  document.elementFromPoint = () => null;
  document.head.innerHTML =
    "<style>* { opacity: 1; font-size: 16px; text-indent: 0; overflow-y: visible }</style>";
  document.body.innerHTML = html;
  invalidateCaches();
}

export function getElement<Result extends Element = HTMLElement>(
  selector: string,
): Result {
  const element = document.querySelector<Result>(selector);
  if (!element) throw new Error(`No element matches ${selector}.`);
  return element;
}

/** Renders `html` and returns its first element. */
export function renderElement<Result extends Element = HTMLElement>(
  html: string,
): Result {
  renderHtml(html);
  return getElement<Result>("body > *");
}
