// Hashes the canvases and images near a control, since a total may be drawn instead of written.
import type { Graphic } from "../bindings";
import { createLiveQuery } from "../dom/live-query";
import { isVisible } from "../dom/visibility";
import { normalizeText, truncateText } from "../text/normalize";
import { getPrecedingLine } from "./page-text";

const MAX_CANDIDATES_PER_KIND = 200;
const MAX_GRAPHICS_PER_KIND = 8;
/** In CSS pixels. Anything smaller is an icon. */
const MIN_WIDTH = 28;
const MIN_HEIGHT = 8;
/** A larger canvas is scaled down to this many pixels a side before it is hashed. */
const MAX_SAMPLE_SIDE = 512;
const MAX_CAPTION_LENGTH = 120;

const queries = ["canvas", "img", "svg"].map(createLiveQuery);
/** Keeps ids distinct between frames. */
const documentId = Math.random().toString(36).slice(2);
const graphicIds = new WeakMap<Element, string>();
let graphicCount = 0;

/** FNV-1a with an xorshift, without which changes to the high bits of two values can cancel out. */
function hashValues(values: Iterable<number>): number {
  let hash = 0x811c9dc5;
  for (const value of values) {
    hash = Math.imul(hash ^ value, 0x01000193);
    hash ^= hash >>> 15;
  }
  return hash >>> 0;
}

function hashPixels(canvas: HTMLCanvasElement): number {
  const width = Math.min(canvas.width, MAX_SAMPLE_SIDE);
  const height = Math.min(canvas.height, MAX_SAMPLE_SIDE);
  try {
    const context = new OffscreenCanvas(width, height).getContext("2d", {
      willReadFrequently: true,
    })!;
    context.imageSmoothingQuality = "medium";
    context.drawImage(canvas, 0, 0, width, height);
    return hashValues(
      new Uint32Array(context.getImageData(0, 0, width, height).data.buffer),
    );
  } catch {
    // A canvas that is empty, or tainted by a cross-origin image, cannot be read.
    return 0;
  }
}

function hashGraphic(graphic: Element): number {
  if (graphic instanceof HTMLCanvasElement) return hashPixels(graphic);
  // The text of an SVG is read as text, where a countdown can be distinguished from a total.
  const source =
    graphic instanceof HTMLImageElement
      ? graphic.src + graphic.srcset
      : [...graphic.querySelectorAll("path, use, image")]
          .map((shape) => shape.outerHTML)
          .join("");
  return hashValues(new TextEncoder().encode(source));
}

/** Returns the hash and caption of each graphic that is among the nearest to `control`. */
export function readGraphics(control: Element): Graphic[] {
  const origin = control.getBoundingClientRect();
  const selectNearest = (candidates: readonly Element[]) =>
    candidates
      .slice(0, MAX_CANDIDATES_PER_KIND)
      .map((element) => ({ element, box: element.getBoundingClientRect() }))
      .filter(
        ({ element, box }) =>
          box.width >= MIN_WIDTH &&
          box.height >= MIN_HEIGHT &&
          isVisible(element),
      )
      .map(({ element, box }) => ({
        element,
        distance: Math.hypot(box.x - origin.x, box.y - origin.y),
      }))
      .toSorted((first, second) => first.distance - second.distance)
      .slice(0, MAX_GRAPHICS_PER_KIND);
  return queries
    .flatMap((query) => selectNearest(query()))
    .map(({ element }) => {
      if (!graphicIds.has(element))
        graphicIds.set(element, `${documentId}-${graphicCount++}`);
      const ownText =
        element.getAttribute("alt") ?? element.getAttribute("aria-label") ?? "";
      return {
        id: graphicIds.get(element)!,
        isCanvas: element instanceof HTMLCanvasElement,
        caption: truncateText(
          normalizeText(`${getPrecedingLine(element)} ${ownText}`),
          MAX_CAPTION_LENGTH,
        ),
        digest: hashGraphic(element),
      };
    });
}
