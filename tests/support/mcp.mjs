// The official MCP client. It is slow to load, so index.mjs leaves it out.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

/** A client of the server that `{ command, args, env, cwd, stderr }` starts, closed after `scope`. */
export async function connectMcp(scope, server) {
  const client = new Client({ name: "holdpoint-tests", version: "1" });
  scope.after(() => client.close());
  await client.connect(new StdioClientTransport(server));
  return client;
}
