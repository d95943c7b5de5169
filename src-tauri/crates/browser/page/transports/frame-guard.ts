// Holds each outgoing WebSocket frame, reports it, and sends it only when Rust allows it.
import { createKey, sendReport } from "./binding";
import {
  addListener,
  captureGetter,
  CLOSING,
  CONNECTING,
  createConnectingError,
  createTable,
  defineProperty,
  getOwnPropertyDescriptor,
  interceptMethod,
  type Method,
  NativeDOMException,
  OPEN,
  uncurryThis,
} from "./natives";
import {
  decodeBinaryString,
  encodeBinaryString,
  forEachPart,
  PART_SEPARATOR,
} from "./payload";

/** A page can obtain and modify a `Frame` by replacing the array and set methods that store it. */
interface Frame {
  /** Empty until the frame is reported. */
  key: string;
  socket: WebSocket;
  binary: boolean;
  /** One character for each byte if `binary`. Undefined while a Blob is being read. */
  payload: string | undefined;
  queuedAt: number;
  /** `payload` is the parts of one message, joined by `PART_SEPARATOR`. */
  isMultipart?: boolean;
  /** `payload` is the reason of a `close` call. */
  isClose?: boolean;
  closeCode?: number | undefined;
}

/** A copy of what was reported about `frame`, which the page cannot reach. Only this copy is ever sent. */
interface ReportedFrame {
  frame: Frame;
  socket: WebSocket;
  binary: boolean;
  payload: string;
  isMultipart: boolean;
  isClose: boolean;
  closeCode: number | undefined;
}

interface SendQueue {
  /** In the order of `send`, behind a Blob that is being read. */
  unreported: Frame[];
  undecided: Set<Frame>;
  /** The parts of an incomplete multipart message. */
  parts: string[];
  /** The page's `close` call, deferred until `undecided` is empty. */
  deferredClose?: () => void;
}

/** `close` waits for the decision on a frame that is younger than this, and drops an older frame. */
const CLOSE_GRACE_PERIOD_MS = 100;
/** Bokeh's protocol sends this header and two more frames, and breaks if another frame comes between. They get one decision. */
const MULTIPART_HEADER = /^\{"msgid":"\w+","msgtype":"[A-Z-]+"\}$/;
const MULTIPART_FRAME_COUNT = 3;
const MAX_CLOSE_REASON_BYTES = 123;
const NORMAL_CLOSURE = 1000;

const { prototype } = WebSocket;
const nativeSend = uncurryThis(prototype.send);
const nativeClose = uncurryThis(prototype.close);
const getReadyState = captureGetter<number>(prototype, "readyState");
const getUrl = captureGetter<string>(prototype, "url");
const getBufferedAmount = captureGetter<number>(prototype, "bufferedAmount");
const toWellFormed = uncurryThis<string>(String.prototype.toWellFormed);
const getTime = performance.now.bind(performance);

const queues = new WeakMap<WebSocket, SendQueue>();
const reportedFrames = createTable<ReportedFrame>();

function getOrCreateQueue(socket: WebSocket): SendQueue {
  const existingQueue = queues.get(socket);
  if (existingQueue) return existingQueue;
  const queue: SendQueue = { unreported: [], undecided: new Set(), parts: [] };
  queues.set(socket, queue);
  const dropUndecidedFrames = () => {
    // A page can dispatch a "close" event on an open socket.
    if (getReadyState(socket) <= OPEN) return;
    for (const frame of queue.undecided) dropFrame(frame);
  };
  addListener(socket, "close", dropUndecidedFrames, true);
  return queue;
}

function reportFrame(frame: Frame): void {
  const key = createKey();
  // Each property is read once, so that the report and the copy cannot differ.
  const { socket } = frame;
  const binary = !!frame.binary;
  const payload = toWellFormed(frame.payload);
  const isClose = !!frame.isClose;
  reportedFrames[key] = {
    frame,
    socket,
    binary,
    payload,
    isMultipart: !!frame.isMultipart,
    isClose,
    closeCode: frame.closeCode,
  };
  frame.key = key;
  const dataKind = binary ? "binary" : "text";
  sendReport(
    `${isClose ? "close" : dataKind} ${key} ${getUrl(socket)} ${payload}`,
  );
}

/** Reports the frames of `queue` in order, up to the first whose Blob is still being read. */
function reportReadyFrames({ unreported }: SendQueue): void {
  while (unreported[0]?.payload !== undefined) reportFrame(unreported.shift()!);
}

function enqueueFrame(queue: SendQueue, frame: Frame): void {
  queue.undecided.add(frame);
  queue.unreported.push(frame);
  reportReadyFrames(queue);
}

/** Removes `frame` from its queue, and runs a deferred `close` if it was the last one. */
function dequeueFrame(frame: Frame): void {
  const queue = getOrCreateQueue(frame.socket);
  queue.undecided.delete(frame);
  if (!queue.undecided.size) queue.deferredClose?.();
}

function dropFrame(frame: Frame): void {
  const key = toWellFormed(frame.key);
  if (reportedFrames[key]) sendReport(`dropped ${key}`);
  delete reportedFrames[key];
  dequeueFrame(frame);
}

function enqueueBlob(queue: SendQueue, socket: WebSocket, blob: Blob): void {
  const frame: Frame = {
    key: "",
    socket,
    binary: true,
    payload: undefined,
    queuedAt: getTime(),
  };
  const handlePayload = (payload: string) => {
    frame.payload = payload;
    reportReadyFrames(queue);
  };
  void blob
    .arrayBuffer()
    .then(encodeBinaryString)
    .then(handlePayload, () => nativeClose(socket));
  enqueueFrame(queue, frame);
}

function enqueueText(queue: SendQueue, socket: WebSocket, text: string): void {
  const isMultipart = queue.parts.length > 0 || MULTIPART_HEADER.test(text);
  let payload = text;
  if (isMultipart) {
    queue.parts.push(text);
    if (queue.parts.length < MULTIPART_FRAME_COUNT) return;
    payload = queue.parts.splice(0).join(PART_SEPARATOR);
  }
  enqueueFrame(queue, {
    key: "",
    socket,
    binary: false,
    payload,
    queuedAt: getTime(),
    isMultipart,
  });
}

/** Replaces `WebSocket.prototype.send`. */
function handleSendCall(socket: WebSocket, args: unknown[]): void {
  const readyState = getReadyState(socket);
  if (!args.length)
    throw new TypeError(
      "Failed to execute 'send' on 'WebSocket': 1 argument required, but only 0 present.",
    );
  if (readyState === CONNECTING) throw createConnectingError();
  const queue = getOrCreateQueue(socket);
  if (readyState !== OPEN || queue.deferredClose) return;
  const data = args[0];
  // `instanceof` fails for an object from another realm.
  const tag = Object.prototype.toString.call(data);
  if (tag === "[object Blob]" || tag === "[object File]") {
    enqueueBlob(queue, socket, data as Blob);
  } else if (tag === "[object ArrayBuffer]" || ArrayBuffer.isView(data)) {
    const payload = encodeBinaryString(data as ArrayBuffer);
    enqueueFrame(queue, {
      key: "",
      socket,
      binary: true,
      payload,
      queuedAt: getTime(),
    });
  } else {
    enqueueText(queue, socket, `${data as string}`);
  }
}

function isValidCloseCode(closeCode: number): boolean {
  return (
    closeCode === NORMAL_CLOSURE || (closeCode >= 3000 && closeCode < 5000)
  );
}

/** Replaces `WebSocket.prototype.close`. A close reason is data, so it is held like a frame. */
function handleCloseCall(socket: WebSocket, args: unknown[]): void {
  const closeCode = args[0] === undefined ? undefined : Number(args[0]);
  const reason = args[1] === undefined ? "" : `${args[1] as string}`;
  const closeWithoutReason = () => {
    if (closeCode === undefined) nativeClose(socket);
    else nativeClose(socket, closeCode);
  };
  // The native method throws the error for an invalid code.
  if (closeCode !== undefined && !isValidCloseCode(closeCode))
    return closeWithoutReason();
  if (new TextEncoder().encode(reason).length > MAX_CLOSE_REASON_BYTES) {
    throw new NativeDOMException(
      `Failed to execute 'close' on 'WebSocket': The reason exceeds ${MAX_CLOSE_REASON_BYTES} bytes.`,
      "SyntaxError",
    );
  }
  const queue = getOrCreateQueue(socket);
  for (const frame of queue.undecided) {
    if (getTime() - frame.queuedAt > CLOSE_GRACE_PERIOD_MS) dropFrame(frame);
  }
  if (reason && getReadyState(socket) === OPEN && !queue.deferredClose) {
    enqueueFrame(queue, {
      key: "",
      socket,
      binary: false,
      payload: reason,
      queuedAt: getTime(),
      isClose: true,
      closeCode,
    });
  }
  if (queue.undecided.size) queue.deferredClose ??= closeWithoutReason;
  else closeWithoutReason();
}

/** Returns at least `CLOSING` while a `close` call is deferred. */
function getApparentReadyState(socket: WebSocket): number {
  return Math.max(
    getReadyState(socket),
    queues.get(socket)?.deferredClose ? CLOSING : CONNECTING,
  );
}

/** Counts held frames as buffered. */
function getApparentBufferedAmount(socket: WebSocket): number {
  let amount = getBufferedAmount(socket);
  for (const frame of queues.get(socket)?.undecided ?? [])
    amount += frame.payload?.length ?? 1;
  return amount;
}

function overrideGetter(
  name: string,
  getValue: (socket: WebSocket) => number,
): void {
  const nativeGetter = getOwnPropertyDescriptor(prototype, name)?.get as Method;
  defineProperty(prototype, name, {
    get: interceptMethod(nativeGetter, getValue),
  });
}

export function installFrameGuard(): void {
  defineProperty(prototype, "send", {
    value: interceptMethod(prototype.send, handleSendCall),
  });
  defineProperty(prototype, "close", {
    value: interceptMethod(prototype.close, handleCloseCall),
  });
  overrideGetter("readyState", getApparentReadyState);
  overrideGetter("bufferedAmount", getApparentBufferedAmount);
}

function sendAllowedFrame(
  key: string,
  { socket, binary, payload, isMultipart, isClose, closeCode }: ReportedFrame,
): void {
  if (isClose) {
    getOrCreateQueue(socket).deferredClose = () =>
      void nativeClose(socket, closeCode ?? NORMAL_CLOSURE, payload);
    return;
  }
  if (getReadyState(socket) !== OPEN) return;
  const sendPart = (part: string) => {
    sendReport(`sending ${key}`);
    nativeSend(socket, binary ? decodeBinaryString(part) : part);
  };
  if (isMultipart) forEachPart(payload, sendPart);
  else sendPart(payload);
}

/** Sends or discards the frame that was reported with `key`. Ignores any other key. */
export function applyFrameDecision(key: string, isAllowed: boolean): void {
  const reportedFrame = reportedFrames[key];
  if (!reportedFrame) return;
  delete reportedFrames[key];
  if (isAllowed) sendAllowedFrame(key, reportedFrame);
  dequeueFrame(reportedFrame.frame);
}
