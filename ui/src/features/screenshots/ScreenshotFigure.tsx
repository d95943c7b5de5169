import {
  ScreenshotPreview,
  type ScreenshotPreviewProps,
} from "./ScreenshotPreview";

/** A screenshot with its `label` as a caption. */
export function ScreenshotFigure(props: ScreenshotPreviewProps) {
  return (
    <figure>
      <figcaption className="muted small">{props.label}</figcaption>
      <ScreenshotPreview {...props} />
    </figure>
  );
}
