import {
  useEffect,
  useState,
  useSyncExternalStore,
  type RefObject,
} from "react";
import { getErrorMessage, type TabAddress } from "../../api";
import type { Size } from "../../platform";
import { renderScreencast } from "./screencast";

interface UseScreencastOptions {
  canvasRef: RefObject<HTMLCanvasElement | null>;
  tabAddress: TabAddress | undefined;
  /** The space for the page, in CSS pixels. */
  availableSize: Size | undefined;
  isEnabled: boolean;
}

function subscribeToVisibilityChange(listener: () => void) {
  document.addEventListener("visibilitychange", listener);
  return () => document.removeEventListener("visibilitychange", listener);
}

/** Streams a tab to the canvas while the document is visible. A frame dispatches `paint` on `paintEvents` and causes no render. */
export function useScreencast({
  canvasRef,
  tabAddress,
  availableSize,
  isEnabled,
}: UseScreencastOptions) {
  const [pageSize, setPageSize] = useState<Size>();
  const [errorMessage, setErrorMessage] = useState<string>();
  const [paintEvents] = useState(() => new EventTarget());
  const isDocumentVisible = useSyncExternalStore(
    subscribeToVisibilityChange,
    () => !document.hidden,
  );

  useEffect(() => {
    if (!tabAddress || !availableSize || !isEnabled || !isDocumentVisible)
      return;
    const controller = new AbortController();
    renderScreencast({
      canvas: canvasRef.current!,
      tabAddress,
      maxSize: {
        width: availableSize.width * devicePixelRatio,
        height: availableSize.height * devicePixelRatio,
      },
      signal: controller.signal,
      onPaint: () => paintEvents.dispatchEvent(new Event("paint")),
      onPageResize: (size) => {
        setPageSize(size);
        setErrorMessage(undefined);
      },
    }).catch((error: unknown) => {
      if (!controller.signal.aborted) setErrorMessage(getErrorMessage(error));
    });
    return () => controller.abort();
  }, [
    canvasRef,
    tabAddress,
    availableSize,
    isEnabled,
    isDocumentVisible,
    paintEvents,
  ]);

  return { pageSize, errorMessage, paintEvents };
}
