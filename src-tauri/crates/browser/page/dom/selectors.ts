// CSS selectors that several modules share.

export const DIALOG_SELECTOR =
  "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]";
export const HEADING_SELECTOR =
  "h1, h2, h3, h4, h5, h6, [role=heading], legend, caption";
export const ROW_SELECTOR = "tr, [role=row]";

export function isDialog(element: Element): boolean {
  return element.matches(DIALOG_SELECTOR);
}
