// The staff's side: a card for each request, and the customer's rows.
import { byId, changed, element } from "./dom.js";

function card(request, decide) {
  const inputs = Object.entries(request.args).map(([name, value]) => {
    const type = { number: "number", boolean: "checkbox" }[typeof value] ?? "text";
    const required = type === "number";
    return element("input", { name, type, value, checked: value, step: "any", required });
  });
  const read = (input) =>
    ({ number: input.valueAsNumber, checkbox: input.checked })[input.type] ?? input.value;
  const problem = element("p", { className: "problem" }, request.problem ?? "");
  const fields = element("fieldset");

  async function submit(approved) {
    const args = Object.fromEntries(inputs.map((input) => [input.name, read(input)]));
    fields.disabled = true;
    try {
      await decide(request.id, approved ? { approved, args } : { approved });
    } catch (error) {
      problem.textContent = `Not saved: ${error.message}`;
      fields.disabled = false;
    }
  }

  // The next card may move under the pointer, so the second click of a double click is ignored.
  const approve = element("button", { className: "approve" }, "Approve");
  approve.onclick = (click) => click.detail < 2;
  const reject = element("button", { type: "button" }, "Reject");
  reject.onclick = (click) => click.detail < 2 && submit(false);
  fields.append(...inputs.map((input) => element("label", {}, input.name, input)), approve, reject);
  const heading = element("p", {}, element("b", {}, `${request.customer}: `), request.summary);
  const form = element("form", { className: "card" }, heading, problem, fields);
  form.oninput = () => (approve.textContent = "Approve as edited");
  form.onsubmit = (event) => (event.preventDefault(), submit(true));
  form.dataset.request = request.id;
  return form;
}

/** A card that is on the page already is left alone, as someone may be typing in it. */
export function drawApprovals(requests, decide) {
  const waiting = new Map(requests.map((request) => [request.id, request]));
  for (const form of [...byId("approvals").children]) {
    if (!waiting.delete(form.dataset.request)) form.remove();
  }
  for (const request of waiting.values()) byId("approvals").append(card(request, decide));
}

const firstSeen = new Map();

export function drawRows(rows, facts) {
  byId("facts").textContent = facts.length ? `Remembered: ${facts.join("; ")}` : "";
  if (!changed("rows", rows)) return;
  const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const lines = rows.map((row) => {
    const cells = Object.values(row).map(String);
    if (!firstSeen.has(cells[0])) firstSeen.set(cells[0], cells.join());
    const drawn = line("td", cells);
    drawn.classList.toggle("changed", firstSeen.get(cells[0]) !== cells.join());
    return drawn;
  });
  byId("rows").replaceChildren(line("th", Object.keys(rows[0] ?? {})), ...lines);
}
