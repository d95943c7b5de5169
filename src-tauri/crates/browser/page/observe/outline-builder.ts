// Traverses the page and writes one outline line for each node that matters to an agent.
import { hasHitArea, isRestylableInput } from "../aria/hit-areas";
import { computeAriaName, getName, getNameOrText } from "../aria/names";
import { getRole, hasFieldRole, isControl, isWidget } from "../aria/roles";
import { isSelected } from "../aria/states";
import { getFrameId, isFrameOwner } from "../dom/frames";
import { isScrollable } from "../dom/geometry";
import { isEditorInput } from "../dom/proxy-boxes";
import { getStyle, getStyleInfo, isInline } from "../dom/style";
import {
  findDescendants,
  getFocusedElement,
  someChild,
} from "../dom/traversal";
import { hidesSubtree, isRendered } from "../dom/visibility";
import { getDisplayValue } from "../forms/field";
import { assignRef } from "../refs/registry";
import { generateSelector } from "../refs/selector-generator";
import { normalizeText, truncateText } from "../text/normalize";
import { getShortText } from "../text/reader";
import { containsSeparateClickable, isClickable } from "./clickable";
import {
  formatBounds,
  formatFieldValue,
  formatHint,
  formatHref,
  formatName,
  formatOptionsLine,
  formatStates,
  formatUnnamedText,
} from "./outline-format";
import type { OutlineWriter } from "./outline-writer";
import { findDismissControls, isModal } from "./overlays";
import { getCellPadding, type Slot } from "./table-grid";

const CONTAINER_ROLES = new Set([
  "main",
  "navigation",
  "form",
  "search",
  "dialog",
  "alertdialog",
  "alert",
  "status",
  "table",
  "grid",
  "treegrid",
  "row",
  "article",
  "listitem",
  "group",
  "radiogroup",
  "tablist",
  "tabpanel",
  "menu",
  "menubar",
  "toolbar",
  "tree",
  "region",
  "complementary",
]);
const CELL_ROLES = new Set(["cell", "gridcell", "columnheader", "rowheader"]);
const MAX_IMAGE_NAME_LENGTH = 200;
const MAX_REPEATED_CELL_LENGTH = 80;
const DEFAULT_HEADING_LEVEL = 2;

interface BuilderOptions {
  includeSelectors: boolean;
  /** The number of options listed for a `<select>`. */
  maxOptions: number;
}

function containsWidgetOrFrame(element: Element): boolean {
  if (!element.firstElementChild && !element.shadowRoot) return false;
  return (
    findDescendants(
      element,
      (descendant) => isWidget(descendant) || isFrameOwner(descendant),
      1,
    ).length > 0
  );
}

/** Returns the only child of `listItem` if that is an article or a widget with all of its text. */
function findUnwrappedChild(listItem: Element): Element | null {
  if (listItem.childElementCount !== 1) return null;
  const child = listItem.firstElementChild!;
  const canReplaceItem = getRole(child) === "article" || isWidget(child);
  return canReplaceItem &&
    listItem.textContent.trim() === child.textContent.trim()
    ? child
    : null;
}

/** White space still separates the neighbours of `text`, which can have a font size of their own. */
function isZeroSized(text: Text, parent: Element): boolean {
  return /\S/.test(text.data) && getStyle(parent).fontSize === "0px";
}

function isSegmentedDateField(group: Element): boolean {
  return (
    findDescendants(
      group,
      (descendant) => getRole(descendant) === "spinbutton",
      2,
    ).length > 1
  );
}

export class OutlineBuilder {
  /** True inside a label whose text is already the name of its control. */
  private isTextSuppressed = false;
  private isInRow = false;
  /** The elements that were skipped with their subtrees. */
  readonly hiddenRoots: Element[] = [];
  private focusedElement = getFocusedElement();
  private readonly lineRewriters = new Map<Element, () => void>();
  private readonly dismissControls = new Set<Element>();
  /** Overlays and restylable inputs, which the traversal can reach twice. */
  private readonly visitedElements = new Set<Element>();

  constructor(
    private readonly writer: OutlineWriter,
    private readonly options: BuilderOptions,
  ) {}

  /** Formats the line of `widget` again, with the same ref. Returns false if it is not written as one line. */
  rewriteLine(widget: Element): boolean {
    this.focusedElement = getFocusedElement();
    const rewrite = this.lineRewriters.get(widget);
    rewrite?.();
    return !!rewrite;
  }

  visitOverlay(overlay: Element): void {
    if (this.visitedElements.has(overlay)) return;
    for (const control of findDismissControls(overlay))
      this.dismissControls.add(control);
    this.visitedElements.add(overlay);
    const role = /dialog/.test(getRole(overlay)) ? getRole(overlay) : "overlay";
    const modality = isModal(overlay) ? " [modal]" : " [over the page]";
    const writeContent = () =>
      isFrameOwner(overlay)
        ? this.visitFrame(overlay)
        : this.visitChildren(overlay);
    this.writer.writeGroup(
      role + formatName(computeAriaName(overlay)) + modality,
      writeContent,
      { keepEmpty: true },
    );
  }

  visitElement(element: Element): void {
    if (this.visitedElements.has(element)) return;
    // Checked before visibility, because the label of a hidden checkbox may render it.
    if (isRestylableInput(element)) return this.visitRestylableInput(element);
    if (element instanceof HTMLMapElement) return this.visitImageMap(element);
    if (hidesSubtree(element)) return this.visitHiddenElement(element);
    if (element.localName === "br") return this.writer.flushText();
    const role = getStyleInfo(element).visible ? getRole(element) : "generic";
    if (isFrameOwner(element)) return this.visitFrame(element);
    if (role !== "generic" && isWidget(element))
      return this.visitWidget(element);
    if (role === "heading") return this.visitHeading(element);
    if (isClickable(element)) return this.visitClickable(element);
    if (role === "img" || role === "progressbar" || element.localName === "svg")
      return this.visitGraphic(element, role);
    if (
      element instanceof HTMLLabelElement &&
      element.control &&
      hasHitArea(element.control)
    )
      return this.visitLabel(element, element.control);
    if (isScrollable(element))
      return this.writeChildrenAsGroup(
        element,
        `${role} [scrollable]${this.formatRef(element)}`,
      );
    if (CELL_ROLES.has(role) && this.isInRow) return this.visitCell(element);
    if (CONTAINER_ROLES.has(role)) return this.visitContainer(element, role);
    this.visitGeneric(element);
  }

  private visitChildren(element: Element): void {
    if (element.matches("video, audio, canvas, object")) return;
    const includesText =
      !this.isTextSuppressed && getStyleInfo(element).visible;
    someChild(element, (child) => {
      if (child instanceof Element) this.visitElement(child);
      else if (
        includesText &&
        child instanceof Text &&
        !isZeroSized(child, element)
      )
        this.writer.appendText(child.data);
      return this.writer.isFull;
    });
  }

  private writeChildrenAsGroup(element: Element, header: string): void {
    this.writer.writeGroup(header, () => this.visitChildren(element));
  }

  /** Visits an element that has no line of its own. */
  private visitGeneric(element: Element): void {
    const isInlineText = isInline(element);
    const isBlock =
      !isInlineText && !getStyleInfo(element).display.startsWith("inline");
    if (isBlock && !this.isInRow) {
      this.writer.flushText();
      this.visitChildren(element);
      this.writer.flushText();
      return;
    }
    let delimiter = isInlineText ? "" : " ";
    if (!isBlock && element.matches("del, s, strike")) delimiter = "~~";
    this.writer.appendText(delimiter);
    this.visitChildren(element);
    this.writer.appendText(delimiter);
  }

  private visitContainer(element: Element, role: string): void {
    const name =
      role === "row" || role === "listitem" ? "" : computeAriaName(element);
    if (!name && (role === "region" || element.localName === "details"))
      return this.visitGeneric(element);
    const unwrappedChild = role === "listitem" && findUnwrappedChild(element);
    if (unwrappedChild) return this.visitElement(unwrappedChild);
    const wasInRow = this.isInRow;
    this.isInRow = role === "row";
    // The segments of a date field are filled together, through the ref of their group.
    const ref =
      role === "group" && isSegmentedDateField(element)
        ? this.formatRef(element)
        : "";
    const selection = isSelected(element) ? " [selected]" : "";
    this.writeChildrenAsGroup(
      element,
      role + formatName(name) + selection + ref,
    );
    this.isInRow = wasInRow;
  }

  private visitCell(cell: Element): void {
    const padding = getCellPadding(cell);
    this.writeSpannedSlots(padding?.before);
    this.writer.writeCell(() => this.visitChildren(cell));
    this.writeSpannedSlots(padding?.after);
  }

  private writeSpannedSlots(slots: Slot[] = []): void {
    for (const slot of slots) {
      const text = slot ? getShortText(slot.cell) : "";
      this.writer.writeCell(() =>
        this.writer.appendText(truncateText(text, MAX_REPEATED_CELL_LENGTH)),
      );
    }
  }

  private visitImageMap(map: HTMLMapElement): void {
    for (const area of map.areas) {
      if (isWidget(area) && hasHitArea(area)) this.visitWidget(area);
      this.visitedElements.add(area);
    }
    if (!hidesSubtree(map)) this.visitGeneric(map);
  }

  /** A code editor hides its input, or a wrapper around it. */
  private visitHiddenElement(element: Element): void {
    this.hiddenRoots.push(element);
    const input = [element, element.firstElementChild].find(
      (candidate) => candidate && isEditorInput(candidate),
    );
    if (input && hasHitArea(input)) this.visitWidget(input);
  }

  private visitLabel(label: Element, control: Element): void {
    const text = getShortText(label);
    const wasTextSuppressed = this.isTextSuppressed;
    if (text && getName(control).includes(text)) this.isTextSuppressed = true;
    this.writer.flushText();
    this.visitChildren(label);
    this.writer.flushText();
    this.isTextSuppressed = wasTextSuppressed;
    if (control instanceof HTMLInputElement && !isRendered(control))
      this.visitElement(control);
  }

  private visitRestylableInput(input: Element): void {
    if (hasHitArea(input)) this.visitWidget(input);
    this.visitedElements.add(input);
  }

  private visitHeading(heading: Element): void {
    const level =
      heading.getAttribute("aria-level") ??
      /\d/.exec(heading.localName)?.[0] ??
      DEFAULT_HEADING_LEVEL;
    const [control, secondControl] = findDescendants(heading, isControl, 2);
    const text = getShortText(heading);
    if (
      control &&
      !secondControl &&
      isWidget(control) &&
      getName(control) === text
    )
      return this.visitWidget(control, ` [h${level}]`);
    if (control || !text)
      return this.writeChildrenAsGroup(heading, `heading [level=${level}]`);
    const ref = isClickable(heading)
      ? ` [clickable]${this.formatRef(heading)}`
      : "";
    this.writer.writeLine(`heading${formatName(text)} [level=${level}]${ref}`);
  }

  private visitGraphic(element: Element, role: string): void {
    const name = computeAriaName(element);
    if (role === "progressbar")
      this.writer.writeLine(`progressbar${formatName(name)}`);
    else if (name)
      this.writer.writeLine(
        `img${formatName(truncateText(name, MAX_IMAGE_NAME_LENGTH))}`,
      );
    if (element.localName === "svg" && role !== "img")
      this.visitChildren(element);
  }

  private visitFrame(owner: Element): void {
    if (isRendered(owner))
      this.writer.writeLine(
        `iframe${formatName(computeAriaName(owner))}`,
        getFrameId(owner),
      );
  }

  private visitClickable(element: Element): void {
    const role = element.localName === "canvas" ? "canvas" : getRole(element);
    const bounds = role === "canvas" ? formatBounds(element) : "";
    const attributes = `${bounds} [clickable]${this.formatStatesAndRef(element)}`;
    const name = getNameOrText(element);
    if (
      containsWidgetOrFrame(element) ||
      containsSeparateClickable(element) ||
      (!name && element.textContent.trim())
    )
      this.writeChildrenAsGroup(element, role + attributes);
    else
      this.writer.writeLine(
        role + (formatName(name) || formatHint(element)) + attributes,
      );
  }

  private visitWidget(widget: Element, headingLevel = ""): void {
    const role = getRole(widget);
    const name = getName(widget);
    const ref = this.formatRef(widget);
    const formatHeader = () =>
      role +
      (formatName(name) || formatHint(widget)) +
      headingLevel +
      this.formatStatesAndRef(widget, ref);
    if (widget instanceof HTMLSelectElement) {
      this.writeWidgetLine(
        widget,
        () => `${formatHeader()}: ${normalizeText(getDisplayValue(widget))}`,
      );
      this.writer.writeChildLine(
        formatOptionsLine(widget, this.options.maxOptions),
      );
    } else if (role === "listbox" || containsWidgetOrFrame(widget)) {
      this.writeChildrenAsGroup(widget, formatHeader());
    } else if (hasFieldRole(widget) || widget.matches("input[type=file]")) {
      this.writeWidgetLine(
        widget,
        () => formatHeader() + formatFieldValue(widget),
      );
    } else {
      this.writeWidgetLine(
        widget,
        () =>
          formatHeader() + formatHref(widget) + formatUnnamedText(widget, name),
      );
    }
  }

  private writeWidgetLine(widget: Element, formatLine: () => string): void {
    const line = this.writer.writeLine(formatLine());
    this.lineRewriters.set(widget, () => {
      line.text = formatLine();
    });
  }

  private formatStatesAndRef(
    element: Element,
    ref = this.formatRef(element),
  ): string {
    let text = formatStates(element);
    if (element === this.focusedElement) text += " [active]";
    if (this.dismissControls.has(element)) text += " [closes it]";
    return text + ref;
  }

  /** Assigns a ref to `element` and formats it. */
  private formatRef(element: Element): string {
    const ref = ` [ref=${assignRef(element)}]`;
    return this.options.includeSelectors
      ? `${ref} [selector=${JSON.stringify(generateSelector(element))}]`
      : ref;
  }
}
