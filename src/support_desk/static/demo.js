// The demo's page, which is a customer and the staff at once.
import { drawApprovals, drawRows } from "./approvals.js";
import { call, poll, SignedOut } from "./api.js";
import { drawConversation, limit } from "./conversation.js";
import { byId, changed, element, onSingleClick, setTitle } from "./dom.js";
import { deliver, onWrite, send, unsent } from "./outbox.js";
import { drawTrace, openTurn, traceButton } from "./trace.js";

const picker = byId("customer");
let session = null;
let view = { turns: [] };
let holdBack = false;

async function signIn() {
  session = await call("demo");
  byId("notice").textContent = session.notice;
  picker.replaceChildren(...Object.keys(session.customers).map((name) => new Option(name)));
  if (sessionStorage.customer in session.customers) picker.value = sessionStorage.customer;
}

function drawChat() {
  // An answer waits for its trace, so that nothing appears before the call that caused it.
  const held = (turn) => ({ ...turn, answer: "", receipt: "", done: 0, waiting: 0 });
  const saved = view.turns.map((turn) => (holdBack && turn.id === openTurn.id ? held(turn) : turn));
  const turns = [...saved, ...unsent(picker.value)];
  drawConversation({ ...view, turns }, traceButton);
  if (changed("samples", picker.value)) {
    const button = (text) => element("button", { onclick: onSingleClick(() => say(text, true)) }, text);
    byId("samples").replaceChildren(...(session.samples[picker.value] ?? []).map(button));
  }
  for (const button of byId("samples").children) button.disabled = turns.some((turn) => !turn.done);
}

function say(text, newChat) {
  send(picker.value, text, newChat);
  openTurn.slowly = true;
  drawChat();
}

async function refresh() {
  if (!session) await signIn();
  await deliver((customer) => session.customers[customer]);
  const query = { customer: picker.value, turn: openTurn.id, limit };
  view = await call(`staff/?${new URLSearchParams(query)}`, session.staff);
  setTitle(view.title);
  holdBack = !drawTrace(view, query.turn);
  drawChat();
  if (holdBack) return;
  drawApprovals(view.approvals, session.staff);
  drawRows(view);
}

onWrite((text) => say(text, false));
picker.onchange = () => (sessionStorage.customer = picker.value);
byId("reset").onclick = () =>
  confirm("Forget every conversation, and put the sample data back?") &&
  call("staff/reset", session.staff, {});

poll(
  () =>
    refresh().catch((error) => {
      if (!(error instanceof SignedOut)) throw error;
      session = null; // its tokens have expired, so the next refresh gets new ones
    }),
  250,
);
