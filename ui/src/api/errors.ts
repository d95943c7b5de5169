/** The `reason` of a backend error, the `message` of an `Error`, or any other thrown value as a string. */
export function getErrorMessage(error: unknown) {
  if (error instanceof Object && "reason" in error) return String(error.reason);
  return error instanceof Error ? error.message : String(error);
}
