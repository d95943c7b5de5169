import { Alert } from "./Alert";

/** An alert that screen readers announce. Renders nothing without a `message`. */
export function ErrorAlert({ message }: { message: string | undefined }) {
  if (!message) return null;
  return (
    <div role="alert">
      <Alert tone="danger">{message}</Alert>
    </div>
  );
}
