// The page keeps nothing but unsent messages. It asks the server for the state, and draws it.
import { drawChat, startChat } from "./chat.js";
import { byId, changed, element } from "./dom.js";
import { drawApprovals, drawRows } from "./staff.js";
import { drawDiagram, drawTrace } from "./trace.js";

const POLL_MS = 250;
const picker = byId("customer");
let session = null;
let outbox = JSON.parse(sessionStorage.outbox ?? "[]");

class Refused extends Error {}

async function call(path, token, body) {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  const method = body ? "POST" : "GET";
  const response = await fetch(`api/${path}`, { method, headers, body: JSON.stringify(body) });
  if (response.status === 401) session = null;
  if ([400, 409].includes(response.status)) throw new Refused((await response.json()).error);
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

function setOutbox(messages) {
  outbox = messages;
  sessionStorage.outbox = JSON.stringify(outbox);
}

function send(text, newChat = false) {
  // The id lets the server recognise a message that is sent again after a reload or a restart.
  const message = { id: crypto.randomUUID(), text, new_chat: newChat, customer: picker.value };
  setOutbox([...outbox, message]);
  for (const button of byId("samples").children) button.disabled = true;
}

async function signIn() {
  session = await call("demo");
  document.title = byId("title").textContent = `${session.title} support desk`;
  picker.replaceChildren(...Object.keys(session.customers).map((name) => new Option(name)));
  if (sessionStorage.customer in session.customers) picker.value = sessionStorage.customer;
  drawDiagram(session.specialists);
}

function drawSamples(customer, busy) {
  if (changed("samples", customer)) {
    const button = (text) =>
      element("button", { onclick: (click) => click.detail < 2 && send(text, true) }, text);
    byId("samples").replaceChildren(...(session.samples[customer] ?? []).map(button));
  }
  for (const button of byId("samples").children) button.disabled = busy;
}

async function refresh() {
  if (!session) await signIn();
  const justSent = outbox.length > 0;
  for (const message of outbox) {
    await call("chat/", session.customers[message.customer], message).catch((error) => {
      if (!(error instanceof Refused)) throw error;
      alert(`This was not sent: ${error.message}`);
    });
    setOutbox(outbox.filter((other) => other !== message));
  }
  const customer = picker.value;
  const { turns } = await call("chat/", session.customers[customer]);
  const current = turns.find((turn) => !turn.done) ?? turns.at(-1);
  const query = new URLSearchParams({ customer, turn: current?.id ?? "" });
  const view = await call(`staff/?${query}`, session.staff);
  drawSamples(customer, outbox.length > 0 || turns.some((turn) => !turn.done));
  // The other panels wait for the trace, so that nothing appears before the call that caused it.
  const caughtUp = drawTrace(current, view.spans, justSent);
  if (!outbox.length) drawChat(turns, caughtUp ? null : current);
  if (!caughtUp) return;
  drawApprovals(view.approvals, (id, body) => call(`staff/approvals/${id}`, session.staff, body));
  drawRows(view.rows, view.facts);
}

picker.onchange = () => (sessionStorage.customer = picker.value);
byId("reset").onclick = () =>
  confirm("Forget every conversation, and put the sample data back?") &&
  call("staff/reset", session.staff, {});

await startChat(send);
while (true) {
  try {
    await refresh();
    byId("problem").textContent = "";
  } catch (error) {
    console.warn(error);
    byId("problem").textContent = "The desk is not answering. This page carries on when it does.";
  }
  await new Promise((resolve) => setTimeout(resolve, POLL_MS));
}
