// Relates a menu to its button, since a page often renders the menu far from the row that it belongs to.
import { queryAll } from "../dom/traversal";

function hasIdReference(element: Element, name: string, id: string): boolean {
  return !!id && !!element.getAttribute(name)?.split(/\s+/).includes(id);
}

/** Returns the only expanded button that controls or labels the menu containing `control`. */
export function findMenuButton(control: Element): Element | null {
  const menu = control.closest("[role=menu]");
  if (!menu) return null;
  const [button, otherButton] = queryAll("[aria-expanded=true]").filter(
    (element) =>
      hasIdReference(element, "aria-controls", menu.id) ||
      hasIdReference(menu, "aria-labelledby", element.id),
  );
  // Rows may share one menu, and even one id.
  return button && !otherButton ? button : null;
}
