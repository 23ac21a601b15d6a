// What staff act on: a card for each request, and the customer's rows.
import { call } from "./api.js";
import { byId, changed, element, onSingleClick } from "./dom.js";

/** An input for one argument. A list or an object is shown, but cannot be edited. */
function field(name, value) {
  if (typeof value === "object") {
    return [element("input", { name, value: JSON.stringify(value), readOnly: true }), () => value];
  }
  const type = { number: "number", boolean: "checkbox" }[typeof value] ?? "text";
  const required = type === "number";
  const input = element("input", { name, type, value, checked: value, step: "any", required });
  return [input, () => ({ number: input.valueAsNumber, checkbox: input.checked })[type] ?? input.value];
}

function card(request, token) {
  const fields = Object.entries(request.edited ?? request.args).map((entry) => field(...entry));
  const problem = element("p", { className: "problem" }, request.problem ?? "");
  const controls = element("fieldset");

  async function decide(approved) {
    const args = Object.fromEntries(fields.map(([input, read]) => [input.name, read()]));
    controls.disabled = true;
    try {
      await call(`staff/approvals/${request.id}`, token, approved ? { approved, args } : { approved });
    } catch (error) {
      problem.textContent = `Not saved: ${error.message}`;
      controls.disabled = false;
    }
  }

  const approve = element("button", { className: "approve" }, request.edited ? "Approve as edited" : "Approve");
  approve.onclick = onSingleClick(() => true);
  const reject = element("button", { type: "button", onclick: onSingleClick(() => decide(false)) }, "Reject");
  controls.append(...fields.map(([input]) => element("label", {}, input.name, input)), approve, reject);
  const words = element("blockquote", {}, element("b", {}, `${request.customer}: `), request.words.join("\n"));
  const form = element("form", { className: "card" }, words, element("p", {}, request.summary), problem, controls);
  form.oninput = () => (approve.textContent = "Approve as edited");
  form.onsubmit = (event) => (event.preventDefault(), decide(true));
  form.dataset.request = request.id;
  // The last message is the one that led to the request.
  requestAnimationFrame(() => (words.scrollTop = words.scrollHeight));
  return form;
}

/** A card that is on the page already is left alone, as someone may be typing in it. */
export function drawApprovals(requests, token) {
  const waiting = new Map(requests.map((request) => [request.id, request]));
  for (const form of [...byId("approvals").children]) {
    if (!waiting.delete(form.dataset.request)) form.remove();
  }
  for (const request of waiting.values()) byId("approvals").append(card(request, token));
}

let before = { customer: null, rows: [] };

/** The rows that differ from the last drawing are marked. A reset, which leaves no turns, marks none. */
export function drawRows({ customer, rows, facts, turns }) {
  byId("facts").textContent = facts.length ? `Remembered: ${facts.join("; ")}` : "";
  if (!changed("rows", [customer, rows, turns.length > 0])) return;
  const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, String(cell))));
  const comparable = before.customer === customer && turns.length > 0;
  const lines = rows.map((row) => {
    const drawn = line("td", Object.values(row));
    drawn.classList.toggle("changed", comparable && !before.rows.includes(JSON.stringify(row)));
    return drawn;
  });
  before = { customer, rows: rows.map((row) => JSON.stringify(row)) };
  byId("rows").replaceChildren(line("th", Object.keys(rows[0] ?? {})), ...lines);
}
