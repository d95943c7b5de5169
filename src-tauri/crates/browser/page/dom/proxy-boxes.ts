// Controls that another element renders: the input of a code editor, and an area of an image map.
import { getStyle } from "./style";
import { getParent } from "./traversal";
import { isRendered } from "./visibility";

/** True for the element through which an editor that renders its own text receives keys. */
export function isEditorInput(element: Element): element is HTMLElement {
  if ((element as { editContext?: object | null }).editContext)
    return !(element as HTMLElement).isContentEditable;
  // A hidden form field or a honeypot has a name, and has no reason to disable text correction.
  return (
    element instanceof HTMLTextAreaElement &&
    element.matches(
      "[autocorrect=off][spellcheck=false]:not([name], [aria-hidden=true])",
    ) &&
    (!isRendered(element) || getStyle(element).opacity === "0")
  );
}

/** Returns the rendered element that displays `control`, if that is an editor's input or an `<area>`. */
export function findProxyBox(control: Element): Element | undefined {
  if (control instanceof HTMLAreaElement) {
    const map = control.closest("map");
    const root = control.getRootNode() as ParentNode;
    return [...root.querySelectorAll<HTMLImageElement>("img[usemap]")].find(
      (image) =>
        !!map &&
        [`#${map.name}`, `#${map.id}`].includes(image.useMap) &&
        isRendered(image),
    );
  }
  if (
    !isEditorInput(control) ||
    !control.checkVisibility({ visibilityProperty: true })
  )
    return undefined;
  const parent = getParent(control);
  // The input may be alone in a wrapper that clips it.
  const editor =
    parent?.childElementCount === 1 && !isRendered(parent)
      ? getParent(parent)
      : parent;
  return editor && isRendered(editor) ? editor : undefined;
}

/** Returns the bounding box of `area` on `image`, in viewport coordinates. */
export function getAreaRect(area: HTMLAreaElement, image: Element): DOMRect {
  const imageRect = image.getBoundingClientRect();
  const coordinates = (area.coords.match(/-?[\d.]+/g) ?? []).map(Number);
  if (area.shape === "default" || coordinates.length < 3) return imageRect;
  const radius = /^circ/i.test(area.shape) ? coordinates.splice(2)[0]! : 0;
  const getExtent = (axis: number): [start: number, length: number] => {
    const values = coordinates.filter((_, index) => index % 2 === axis);
    const start = Math.min(...values) - radius;
    return [start, Math.max(...values) + radius - start];
  };
  const [x, width] = getExtent(0);
  const [y, height] = getExtent(1);
  return new DOMRect(imageRect.x + x, imageRect.y + y, width, height);
}
