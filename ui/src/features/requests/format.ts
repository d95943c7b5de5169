import type { ResponseSummary, Endpoint } from "../../api";

export function formatEndpoint({ method, route, operation }: Endpoint) {
  return operation ? `${method} ${route} (${operation})` : `${method} ${route}`;
}

export function formatResponse(response: ResponseSummary | null | undefined) {
  if (!response) return "No response";
  if (response.kind === "lost") return `No response: ${response.error}`;
  const summary =
    response.kind === "status"
      ? `Status ${response.status}`
      : "A socket message";
  return response.errorShaped ? `${summary}, reporting an error` : summary;
}
