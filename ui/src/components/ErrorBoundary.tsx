import { CircleAlertIcon } from "lucide-react";
import { Component, type ReactNode } from "react";
import { Button } from "./Button";
import { EmptyState } from "./EmptyState";

interface ErrorBoundaryState {
  errorMessage?: string;
}

/** Confines a rendering error to one pane. */
export class ErrorBoundary extends Component<
  { children: ReactNode },
  ErrorBoundaryState
> {
  override state: ErrorBoundaryState = {};

  static getDerivedStateFromError(error: unknown): ErrorBoundaryState {
    return { errorMessage: String(error) };
  }

  override render() {
    if (this.state.errorMessage === undefined) return this.props.children;
    const retryButton = (
      <Button onClick={() => this.setState({ errorMessage: undefined })}>
        Show it again
      </Button>
    );
    return (
      <EmptyState
        icon={CircleAlertIcon}
        tone="danger"
        title="This pane could not be shown"
        action={retryButton}
      >
        {this.state.errorMessage}
      </EmptyState>
    );
  }
}
