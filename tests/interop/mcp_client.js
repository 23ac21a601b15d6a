// The official TypeScript SDK as a client: node mcp_client.js CALLS_AS_JSON (URL | COMMAND...)
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [calls, command, ...args] = process.argv.slice(2);
const client = new Client({ name: "interop", version: "1" });
await client.connect(
  command.startsWith("http")
    ? new StreamableHTTPClientTransport(new URL(command))
    : new StdioClientTransport({ command, args, env: process.env }),
);
const tools = (await client.listTools()).tools.map((tool) => tool.name);
const results = [];
for (const [name, values] of JSON.parse(calls)) {
  const result = await client.callTool({ name, arguments: values });
  results.push(result.isError ? "error" : result.content[0].text);
}
await client.close();
console.log(JSON.stringify({ tools, results }));
