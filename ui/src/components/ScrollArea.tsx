import { clsx } from "clsx";
import type { ComponentProps } from "react";

/** A scroll container that is focusable, so that the keyboard can scroll it. */
export function ScrollArea({
  label,
  className,
  ...divProps
}: ComponentProps<"div"> & { label: string }) {
  return (
    <div
      className={clsx("scroll-area", className)}
      role="group"
      aria-label={label}
      tabIndex={0}
      {...divProps}
    />
  );
}
