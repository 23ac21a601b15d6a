// The staff's page.
import { drawApprovals, drawRows } from "./approvals.js";
import { call, linkToken, poll } from "./api.js";
import { drawConversation, limit } from "./conversation.js";
import { byId, changed, setTitle } from "./dom.js";
import { drawTrace, openTurn, traceButton } from "./trace.js";

const picker = byId("customer");

poll(async () => {
  const query = { customer: picker.value, turn: openTurn.id, limit };
  const view = await call(`staff/?${new URLSearchParams(query)}`, linkToken);
  setTitle(`${view.title}: staff`);
  if (changed("customers", view.customers)) {
    const chosen = picker.value;
    picker.replaceChildren(...view.customers.map((name) => new Option(name, name, false, name === chosen)));
  }
  drawApprovals(view.approvals, linkToken);
  drawConversation(view, traceButton);
  drawRows(view);
  drawTrace(view, query.turn);
}, 500);
