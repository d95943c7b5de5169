import { useEffect, useState } from "react";

export interface LoadedImage {
  status: "loaded";
  url: string;
  width: number;
  height: number;
}

type ImageState =
  LoadedImage | { status: "loading" } | { status: "unavailable" };

/** Preloads `url`. When `url` changes, the previous result is returned until the new image has loaded or failed. */
export function useImage(url: string | null): ImageState {
  const [state, setState] = useState<ImageState>({ status: "loading" });
  useEffect(() => {
    if (!url) return;
    const controller = new AbortController();
    const image = new Image();
    const handleLoad = () =>
      setState({
        status: "loaded",
        url,
        width: image.naturalWidth,
        height: image.naturalHeight,
      });
    const handleError = () => setState({ status: "unavailable" });
    image.addEventListener("load", handleLoad, { signal: controller.signal });
    image.addEventListener("error", handleError, { signal: controller.signal });
    image.src = url;
    return () => controller.abort();
  }, [url]);
  return url ? state : { status: "unavailable" };
}
