import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlertIcon } from "lucide-react";
import type { ReactNode } from "react";
import { getErrorMessage } from "../api";
import { Button } from "./Button";
import { EmptyState } from "./EmptyState";
import { LoadingIndicator } from "./LoadingIndicator";

interface QueryBoundaryProps<Data> {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}

/** Renders the error or loading state of `query`, or else `children` with its data. */
export function QueryBoundary<Data>({
  query,
  children,
}: QueryBoundaryProps<Data>) {
  if (query.isError) {
    const retryButton = (
      <Button onClick={() => void query.refetch()}>Load again</Button>
    );
    return (
      <EmptyState
        icon={CircleAlertIcon}
        tone="danger"
        title="This could not be loaded"
        action={retryButton}
      >
        {getErrorMessage(query.error)}
      </EmptyState>
    );
  }
  if (query.isPending) return <LoadingIndicator />;
  return children(query.data);
}
