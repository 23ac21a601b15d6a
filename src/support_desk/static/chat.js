// The customer's page.
import { call, linkToken, poll } from "./api.js";
import { drawConversation, limit } from "./conversation.js";
import { setTitle } from "./dom.js";
import { deliver, onWrite, send, unsent } from "./outbox.js";

let view = { turns: [] };
const draw = () => drawConversation({ ...view, turns: [...view.turns, ...unsent(linkToken)] });

onWrite((text) => {
  send(linkToken, text);
  draw();
});

poll(async () => {
  await deliver((sender) => sender === linkToken && linkToken);
  view = await call(`chat/?limit=${limit}`, linkToken);
  setTitle(`${view.title}: help for ${view.customer}`);
  draw();
}, 500);
