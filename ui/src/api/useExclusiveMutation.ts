import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useId } from "react";
import { getErrorMessage } from "./errors";

/** A mutation whose `mutate` does nothing while an earlier call is pending. */
export function useExclusiveMutation<Variables = void>(
  mutationFn: (variables: Variables) => Promise<unknown>,
) {
  const queryClient = useQueryClient();
  const mutationKey = [useId()];
  const mutation = useMutation({ mutationKey, mutationFn });
  return {
    isPending: mutation.isPending,
    errorMessage: mutation.isError
      ? getErrorMessage(mutation.error)
      : undefined,
    mutate: (variables: Variables) => {
      // `isPending` is updated asynchronously, so it would let a second event in the same tick through.
      if (queryClient.isMutating({ mutationKey }) === 0)
        mutation.mutate(variables);
    },
  };
}
