// The diagram and the trace, both drawn from one turn's spans.
import { linkToken } from "./api.js";
import { byId, changed, element } from "./dom.js";

/** The turn whose trace is shown. With `slowly`, the next turn's spans appear one at a time. */
export const openTurn = { id: "", slowly: false };
let shownSpans = 0;

const MAX_LENGTH = 500;

// The step view gets the token from this tab's storage, so that a link to a step has none in it.
if (linkToken) sessionStorage.staffToken = linkToken;
const stepThrough = element("a", { target: "_blank", rel: "opener", hidden: true }, "Step through");
byId("model").before(stepThrough, " ");

function open(id, slowly) {
  Object.assign(stepThrough, { href: `steps?turn=${id}`, hidden: !id });
  openTurn.id = id;
  shownSpans = slowly ? 0 : Infinity;
}

export function traceButton(item, turn) {
  if (turn.unsent) return;
  const onclick = () => (open(turn.id, false), byId("trace").scrollIntoView({ block: "nearest" }));
  item.prepend(element("button", { className: "open-trace", onclick }, "Trace"));
}

function drawDiagram(team, lit) {
  const box = (service) => element("span", { className: lit.includes(service) ? "box lit" : "box" }, service);
  const hop = ([protocol, service]) => [element("span", { className: "hop" }, protocol), box(service)];
  const rows = team.map((route) => element("div", { className: "route" }, ...route.flatMap(hop)));
  byId("diagram").replaceChildren(element("div", {}, box("front-desk"), ...hop(["asks", "staff"])), ...rows);
}

function line(span, depth, cutOff) {
  const [kind, name] = span.name.split(" ");
  const failed = Boolean(span.output?.startsWith("Error"));
  const took = span.ended ? ` ${((span.ended - span.started) / 1e9).toFixed(1)} s` : "";
  const title = { chat: "model", execute_tool: `${span.service}: ${name}` }[kind] ?? span.service;
  const text = (kind === "invoke_agent" && !failed ? span.input : span.output) ?? (cutOff ? "cut off" : "…");
  const brief = text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text;
  const parts = [element("b", {}, `${title} `), brief, element("small", {}, took)];
  const item = element("li", { className: failed ? "failed" : kind }, ...parts);
  item.style.marginLeft = `${depth * 0.5}rem`;
  return item;
}

/** `spansOf` is the turn that the view's spans belong to. Returns whether all of them are shown. */
export function drawTrace(view, spansOf) {
  const current = view.turns.find((turn) => !turn.done) ?? view.turns.at(-1);
  if (changed("current turn", current?.id ?? "")) {
    open(current?.id ?? "", openTurn.slowly);
    openTurn.slowly = false;
  }
  if (spansOf !== openTurn.id) return false;
  const turn = view.turns.find((each) => each.id === openTurn.id);
  const isNew = shownSpans < view.spans.length;
  const spans = view.spans.slice(0, (shownSpans += Number(isNew)));
  const byIds = new Map(spans.map((span) => [span.id, span]));
  const path = (span) => (span ? [...path(byIds.get(span.parent)), span] : []);
  const working = turn && !turn.done && !turn.waiting;
  const active = isNew ? spans.at(-1) : working && spans.findLast((span) => !span.ended);
  const lit = turn?.waiting && !isNew ? ["front-desk", "staff"] : path(active).map((span) => span.service);
  if (changed("diagram", [view.team, lit])) drawDiagram(view.team, lit);
  if (changed("trace", [spans, working])) {
    byId("trace").replaceChildren(...spans.map((span) => line(span, path(span).length - 1, !working)));
    byId("trace").scrollTop = byId("trace").scrollHeight;
    byId("model").textContent = [...new Set(spans.map((span) => span.model).filter(Boolean))].join(" and ");
  }
  return !isNew;
}
