import type { ErrorCode, ErrorReply, StaleElementReport } from "./bindings";

/**
 * An expected reason not to act, which the driver retries for `retryTimeoutMs`.
 * It does not extend `Error`, because polling throws it often and never needs a stack trace.
 */
export class ActionabilityError implements ErrorReply {
  constructor(
    readonly code: ErrorCode,
    readonly reason: string,
    readonly retryTimeoutMs = 0,
    readonly staleReport: StaleElementReport | null = null,
  ) {}
}
