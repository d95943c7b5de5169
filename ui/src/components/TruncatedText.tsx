import { clsx } from "clsx";

/** One line of bidi-isolated text that ends in an ellipsis if it overflows. The tooltip has the full text. */
export function TruncatedText({
  children,
  className,
}: {
  children: string;
  className?: string;
}) {
  return (
    <bdi className={clsx("truncate", className)} title={children}>
      {children}
    </bdi>
  );
}
