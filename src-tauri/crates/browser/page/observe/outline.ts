// Builds the indented outline of the page that an agent observes.
import type { Outline, OutlineOptions, Target } from "../bindings";
import { createLiveQuery } from "../dom/live-query";
import { activity } from "../dom/mutations";
import { getFocusedElement } from "../dom/traversal";
import { wasEditedByAgent } from "../forms/agent-edits";
import { acceptsText } from "../forms/field";
import { recordExpectedFocus } from "../forms/focus";
import { locateElement } from "../refs/locate";
import {
  beginObservation,
  canReuseSamples,
  renewSamples,
} from "../refs/registry";
import { OutlineBuilder } from "./outline-builder";
import { OutlineWriter } from "./outline-writer";
import { findOverlays } from "./overlays";
import {
  captureRenderState,
  isRenderStateCurrent,
  type RenderState,
} from "./render-state";
import { getRuleRevision } from "./rule-edits";

/** Applies to an outline of the whole page. An outline of one element lists every option. */
const MAX_OPTIONS = 25;

/** An outline of the whole page, with the state of the page that it describes. */
interface PageOutline {
  writer: OutlineWriter;
  builder: OutlineBuilder;
  optionsKey: string;
  batchCount: number;
  ruleRevision: number;
  focusedElement: Element | null;
  statesByField: Map<Element, string>;
  /** Null once an outline of one element has replaced the current observation. */
  renderState: RenderState | null;
}

let lastOutline: PageOutline | undefined;

const queryFields = createLiveQuery("input, textarea, select");

/** A field's value and checked state change without a mutation. */
function readFieldState(field: Element): string {
  if (field instanceof HTMLSelectElement)
    return Array.from(field.selectedOptions, (option) => option.index).join();
  if (field instanceof HTMLInputElement)
    return `${field.checked} ${field.indeterminate} ${field.value}`;
  return field instanceof HTMLTextAreaElement ? field.value : "";
}

function listChangedFields({ statesByField }: PageOutline): Element[] {
  return queryFields().filter(
    (field) => statesByField.get(field) !== readFieldState(field),
  );
}

function traversePage(options: OutlineOptions, root: Element | null) {
  beginObservation(options.prefix);
  const writer = new OutlineWriter(options.maxLength);
  const builder = new OutlineBuilder(writer, {
    includeSelectors: options.includeSelectors,
    maxOptions: root ? Infinity : MAX_OPTIONS,
  });
  if (root) {
    builder.visitElement(root);
  } else if (document.documentElement) {
    for (const overlay of findOverlays()) builder.visitOverlay(overlay);
    builder.visitElement(document.documentElement);
  }
  writer.flushText();
  return { writer, builder };
}

/** The text that the agent types is in no fingerprint, and on no line but that of its field. */
function isTypedField(field: Element): boolean {
  const labelledControl = field.closest("label")?.control ?? field;
  return (
    wasEditedByAgent(field) && acceptsText(field) && labelledControl === field
  );
}

/** Rewrites the lines that typing and the focus have changed. Returns false if anything else may have changed. */
function updateOutline(outline: PageOutline): boolean {
  if (!outline.renderState || !canReuseSamples()) return false;
  const changedFields = listChangedFields(outline);
  if (
    !changedFields.every(isTypedField) ||
    !isRenderStateCurrent(outline.renderState)
  )
    return false;
  const focusedElement = getFocusedElement();
  const changedElements = new Set<Element | null>(changedFields);
  if (focusedElement !== outline.focusedElement)
    changedElements.add(focusedElement).add(outline.focusedElement);
  for (const element of changedElements) {
    if (
      element &&
      element !== document.body &&
      !outline.builder.rewriteLine(element)
    )
      return false;
  }
  for (const field of changedFields)
    outline.statesByField.set(field, readFieldState(field));
  outline.focusedElement = focusedElement;
  renewSamples();
  return true;
}

function observePage(options: OutlineOptions): OutlineWriter {
  const optionsKey = JSON.stringify(options);
  if (lastOutline?.optionsKey === optionsKey && updateOutline(lastOutline))
    return lastOutline.writer;
  const { writer, builder } = traversePage(options, null);
  lastOutline = {
    writer,
    builder,
    optionsKey,
    batchCount: activity.batchCount,
    focusedElement: getFocusedElement(),
    statesByField: new Map(
      queryFields().map((field) => [field, readFieldState(field)]),
    ),
    renderState: captureRenderState(builder.hiddenRoots),
    ruleRevision: getRuleRevision(),
  };
  return writer;
}

function observeElement(
  options: OutlineOptions,
  target: Target,
): OutlineWriter {
  const root = locateElement(target);
  if (lastOutline) lastOutline.renderState = null;
  return traversePage(options, root).writer;
}

/** Builds the outline of the element `within`, or of the whole page if that is null. */
export function buildOutline(
  options: OutlineOptions,
  within: Target | null,
): Outline {
  const { lines, isFull } =
    within === null ? observePage(options) : observeElement(options, within);
  recordExpectedFocus();
  return { lines, isTruncated: isFull, title: document.title };
}

export function hasChangedSinceOutline(): boolean {
  return (
    activity.batchCount !== lastOutline?.batchCount ||
    getRuleRevision() !== lastOutline.ruleRevision ||
    listChangedFields(lastOutline).length > 0
  );
}
