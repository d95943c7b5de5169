import type { Rect } from "../../api";
import { HighlightRect, type Highlight } from "./HighlightRect";
import type { LoadedImage } from "./useImage";

interface CroppedImageProps {
  image: LoadedImage;
  alt: string;
  cropRect: Rect;
  highlights: Highlight[];
}

function formatPercentage(ratio: number) {
  return `${ratio * 100}%`;
}

export function CroppedImage({
  image,
  alt,
  cropRect,
  highlights,
}: CroppedImageProps) {
  const { x, y, width, height } = cropRect;
  const imageStyle = {
    left: formatPercentage(-x / width),
    top: formatPercentage(-y / height),
    width: formatPercentage(image.width / width),
  };
  return (
    <span style={{ aspectRatio: width / height }}>
      <img src={image.url} alt={alt} style={imageStyle} />
      <svg viewBox={`${x} ${y} ${width} ${height}`} aria-hidden>
        {highlights.map((highlight, index) => (
          <HighlightRect key={index} {...highlight} />
        ))}
      </svg>
    </span>
  );
}
