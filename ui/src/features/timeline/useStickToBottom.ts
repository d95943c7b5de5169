import { useLayoutEffect, useRef } from "react";

const BOTTOM_TOLERANCE_PX = 24;

/** Keeps a scroll container at its bottom as its content grows, until the operator scrolls up. */
export function useStickToBottom() {
  const containerRef = useRef<HTMLDivElement>(null);
  const isStickyRef = useRef(true);
  const previousScrollTopRef = useRef(0);

  // Runs after every render, because a render can replace the container's children.
  useLayoutEffect(() => {
    const container = containerRef.current!;
    const observer = new ResizeObserver(() => {
      if (isStickyRef.current)
        container.scrollTo({ top: container.scrollHeight });
    });
    for (const element of [container, ...container.children])
      observer.observe(element);
    return () => observer.disconnect();
  });

  const handleScroll = () => {
    const { scrollTop, clientHeight, scrollHeight } = containerRef.current!;
    // Growing content also moves the bottom out of view, so only an upward scroll ends the sticky state.
    if (scrollTop + clientHeight > scrollHeight - BOTTOM_TOLERANCE_PX)
      isStickyRef.current = true;
    else if (scrollTop < previousScrollTopRef.current)
      isStickyRef.current = false;
    previousScrollTopRef.current = scrollTop;
  };

  return { containerRef, handleScroll };
}
