import { AppWindowIcon, CircleAlertIcon, PowerIcon } from "lucide-react";
import { EmptyState } from "../../components/EmptyState";
import { LoadingIndicator } from "../../components/LoadingIndicator";

interface ViewportPlaceholderProps {
  isClosed: boolean;
  isCrashed: boolean;
  hasTab: boolean;
  errorMessage: string | undefined;
}

/** Explains why the viewport has no page to display. */
export function ViewportPlaceholder({
  isClosed,
  isCrashed,
  hasTab,
  errorMessage,
}: ViewportPlaceholderProps) {
  if (isClosed) {
    return (
      <EmptyState icon={PowerIcon} title="This session has closed">
        Its steps are below, and in the history.
      </EmptyState>
    );
  }
  if (isCrashed) {
    return (
      <EmptyState
        icon={CircleAlertIcon}
        tone="danger"
        title="The page or its browser crashed"
      >
        Anything that may have been sent is in the queue.
      </EmptyState>
    );
  }
  if (!hasTab) {
    return (
      <EmptyState icon={AppWindowIcon} title="No page yet">
        It appears here when the agent opens one.
      </EmptyState>
    );
  }
  if (errorMessage) {
    return (
      <EmptyState
        icon={CircleAlertIcon}
        tone="danger"
        title="The page cannot be shown"
      >
        {errorMessage}
      </EmptyState>
    );
  }
  return <LoadingIndicator />;
}
