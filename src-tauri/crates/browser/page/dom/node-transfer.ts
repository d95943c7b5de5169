// Passes nodes from the page's main world to the driver's isolated world, which share only the DOM.
// A `Touch` is the only part of an event that carries a node without retargeting it out of its shadow root.

type Channel = "holdpoint-roots" | "holdpoint-listeners";

// Captured before a page script can replace them.
const NativeTouchEvent = TouchEvent;
const NativeTouch = Touch;
const dispatchOnWindow = dispatchEvent.bind(window);

export function sendNodes(channel: Channel, nodes: Node[]): void {
  const touches = nodes.map(
    (target) => new NativeTouch({ identifier: 0, target }),
  );
  dispatchOnWindow(new NativeTouchEvent(channel, { touches }));
}

/** Calls `handleNode` for each node sent on `channel`, and hides the event from the page's listeners. */
export function receiveNodes(
  channel: Channel,
  handleNode: (node: Node) => void,
): void {
  const handleEvent = (event: Event) => {
    event.stopImmediatePropagation();
    if (!(event instanceof TouchEvent)) return;
    for (const { target } of event.touches) {
      if (target instanceof Node) handleNode(target);
    }
  };
  addEventListener(channel, handleEvent, true);
}
