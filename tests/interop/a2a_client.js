// The official JavaScript SDK as a client: node a2a_client.js URL TEXT [cancel]
import { SendMessageRequest, taskStateToJSON } from "@a2a-js/sdk";
import { ClientFactory } from "@a2a-js/sdk/client";

const [url, text, cancel] = process.argv.slice(2);
const client = await new ClientFactory().createFromUrl(url);
const request = () =>
  SendMessageRequest.fromJSON({
    message: { messageId: crypto.randomUUID(), role: "ROLE_USER", parts: [{ text }] },
  });

const seen = { name: (await client.getAgentCard()).name, events: [] };
let id;
for await (const { payload } of client.sendMessageStream(request())) {
  seen.events.push(payload.$case);
  if (payload.$case === "task") {
    id = payload.value.id;
    if (cancel) await client.cancelTask({ id });
  }
}
seen.state = taskStateToJSON((await client.getTask({ id })).status.state);
if (!cancel) seen.answer = (await client.sendMessage(request())).artifacts[0].parts[0].content.value;
console.log(JSON.stringify(seen));
