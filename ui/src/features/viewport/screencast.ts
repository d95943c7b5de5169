import { api, type TabAddress } from "../../api";
import type { ScreencastFrame, Size } from "../../platform";

const MAX_PENDING_FRAMES = 3;

interface RenderOptions {
  canvas: HTMLCanvasElement;
  tabAddress: TabAddress;
  /** The maximum frame size, in device pixels. */
  maxSize: Size;
  signal: AbortSignal;
  /** Called after each frame is drawn. */
  onPaint: () => void;
  /** Called with the page's size in CSS pixels, for the first frame and whenever that size changes. */
  onPageResize: (pageSize: Size) => void;
}

async function decodeFrame(frame: ScreencastFrame) {
  const image = new Image();
  image.src = `data:image/jpeg;base64,${frame.jpeg}`;
  await image.decode();
  return image;
}

/** Draws a tab's screencast on `canvas`, outside React, until the screencast ends or `signal` aborts. */
export function renderScreencast({
  canvas,
  tabAddress,
  maxSize,
  signal,
  onPaint,
  onPageResize,
}: RenderOptions) {
  const context = canvas.getContext("2d", { alpha: false })!;
  const streamController = new AbortController();
  signal.addEventListener("abort", () => streamController.abort());
  let pageSize: Size | undefined;
  let pendingFrameCount = 0;
  let previousDraw = Promise.resolve();

  function drawFrame(frame: ScreencastFrame, image: HTMLImageElement) {
    const isFullFrame = !frame.at;
    if (
      isFullFrame &&
      (canvas.width !== image.width || canvas.height !== image.height)
    ) {
      canvas.width = image.width;
      canvas.height = image.height;
    }
    const [x, y] = frame.at ?? [0, 0];
    context.drawImage(image, x, y);
    onPaint();
    if (frame.width !== pageSize?.width || frame.height !== pageSize.height) {
      pageSize = { width: frame.width, height: frame.height };
      onPageResize(pageSize);
    }
  }

  // Frames are decoded concurrently but drawn in order, because a partial frame patches its predecessor.
  async function decodeAndDrawFrame(
    frame: ScreencastFrame,
    predecessorDraw: Promise<void>,
  ) {
    pendingFrameCount++;
    const [image] = await Promise.all([decodeFrame(frame), predecessorDraw]);
    pendingFrameCount--;
    if (!signal.aborted) drawFrame(frame, image);
  }

  return new Promise<void>((resolve, reject) => {
    const acceptFrame = (frame: ScreencastFrame) => {
      if (pendingFrameCount === MAX_PENDING_FRAMES) return false;
      previousDraw = decodeAndDrawFrame(frame, previousDraw);
      previousDraw.catch((error: unknown) => {
        streamController.abort();
        reject(error);
      });
      return true;
    };
    api
      .streamScreencast({
        tabAddress,
        maxSize,
        signal: streamController.signal,
        onFrame: acceptFrame,
      })
      .then(resolve, reject);
  });
}
