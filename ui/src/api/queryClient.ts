import { QueryClient } from "@tanstack/react-query";

export function createQueryClient() {
  return new QueryClient({
    defaultOptions: {
      // `navigator.onLine` says nothing about a local backend. With `gcTime: 0`, a view never mounts with outdated data.
      queries: {
        networkMode: "always",
        retry: false,
        refetchOnWindowFocus: false,
        gcTime: 0,
      },
      // A mutation must never be retried, or paused and sent later. Its variables can include a secret, so none are cached.
      mutations: { networkMode: "always", retry: false, gcTime: 0 },
    },
  });
}
