import {
  hashKey,
  keepPreviousData,
  useQuery,
  useQueryClient,
  type QueryKey,
} from "@tanstack/react-query";
import { useEffect } from "react";
import { useOverviewStore } from "./overviewStore";
import { createThrottle } from "./throttle";

/** After a fetch, a live query is idle for at least this multiple of the fetch's duration. */
export const COOLDOWN_FACTOR = 3;

interface LiveQueryOptions<Data> {
  queryKey: QueryKey;
  queryFn: () => Promise<Data>;
  /** The minimum time between two fetches. */
  minIntervalMs: number;
}

/** A query that refetches after each overview update. It keeps the previous data while a new `queryKey` loads. */
export function useLiveQuery<Data>({
  queryKey,
  queryFn,
  minIntervalMs,
}: LiveQueryOptions<Data>) {
  const queryClient = useQueryClient();
  const result = useQuery({
    queryKey,
    queryFn,
    placeholderData: keepPreviousData,
  });
  const queryHash = hashKey(queryKey);

  useEffect(() => {
    const refetchQuery = () =>
      queryClient.refetchQueries({
        predicate: (query) => query.queryHash === queryHash,
      });
    const throttle = createThrottle(refetchQuery, {
      getCooldownMs: (durationMs) =>
        Math.max(minIntervalMs, COOLDOWN_FACTOR * durationMs),
    });
    // The first run joins the initial fetch, so that an update during that fetch causes a refetch.
    throttle.schedule();
    const unsubscribe = useOverviewStore.subscribe(throttle.schedule);
    return () => {
      unsubscribe();
      throttle.cancel();
    };
  }, [queryClient, queryHash, minIntervalMs]);

  return result;
}
