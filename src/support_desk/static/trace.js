// The diagram and the trace, both drawn from the current turn's spans.
import { byId, changed, element } from "./dom.js";

const [WIDTH, ROW, BOX_WIDTH, BOX_HEIGHT] = [520, 58, 128, 40];

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** A box, and the line that leads to it. They light up together. */
function node(service, [x, y], from, label) {
  const box = { x: x - BOX_WIDTH / 2, y: y - BOX_HEIGHT / 2, width: BOX_WIDTH, height: BOX_HEIGHT };
  const group = shape("g", { "data-service": service });
  if (from) {
    const [x1, y1] = from;
    const beside = x1 !== x;
    const [start, end] = beside
      ? [[x1 + BOX_WIDTH / 2, y1], [box.x, y]]
      : [[x, y1 + BOX_HEIGHT / 2], [x, box.y]];
    const middle = { x: (start[0] + end[0]) / 2, y: y - 11 };
    group.append(shape("path", { d: `M${start} L${end}` }));
    if (label) group.append(shape("text", { ...middle, class: "protocol" }, label));
  }
  group.append(shape("rect", { ...box, rx: 8 }), shape("text", { x, y }, service));
  return group;
}

export function drawDiagram(specialists) {
  const [left, middle, right] = [BOX_WIDTH / 2 + 2, WIDTH / 2, WIDTH - BOX_WIDTH / 2 - 2];
  const front = [left, ROW / 2];
  const nodes = specialists.flatMap((name, row) => {
    const y = ROW * (row + 0.5);
    return [
      node(`${name}-agent`, [middle, y], front, row ? "" : "A2A"),
      node(`${name}-mcp`, [right, y], [middle, y], "MCP"),
    ];
  });
  byId("diagram").setAttribute("viewBox", `0 0 ${WIDTH} ${ROW * Math.max(2, specialists.length)}`);
  const staff = node("staff", [left, ROW * 1.5], front);
  byId("diagram").replaceChildren(...nodes, staff, node("front-desk", front));
}

function line(span, depth, cutOff) {
  const [kind, name] = span.name.split(" ");
  const took = span.ended ? `${((span.ended - span.started) / 1e9).toFixed(1)} s` : "";
  const title = { chat: "model", execute_tool: `${span.service}: ${name}` }[kind] ?? span.service;
  const text = kind === "invoke_agent" && !span.output?.startsWith("Error") ? span.input : span.output;
  const item = element("li", { className: kind, title: text ?? "" }, element("b", {}, title));
  item.append(element("span", {}, text ?? (cutOff ? "cut off" : "…")), element("small", {}, took));
  item.classList.toggle("failed", Boolean(text?.startsWith("Error")));
  item.style.marginLeft = `${depth * 0.9}rem`;
  return item;
}

let shown = { turn: null, count: 0 };

/**
 * A new turn's spans appear one at each refresh, as calls can be too quick for the eye.
 * Returns whether all are shown.
 */
export function drawTrace(turn, all, justSent) {
  if (shown.turn !== turn?.id) {
    const isOld = !justSent && (turn?.done || turn?.waiting);
    shown = { turn: turn?.id, count: isOld ? all.length : 0 };
  }
  const isNew = shown.count < all.length;
  const spans = all.slice(0, (shown.count += Number(isNew)));
  const byIds = new Map(spans.map((span) => [span.id, span]));
  const path = (span) => (span ? [...path(byIds.get(span.parent)), span] : []);
  const working = turn && !turn.done && !turn.waiting;
  const active = isNew ? spans.at(-1) : working && spans.findLast((span) => !span.ended);
  const lit = path(active).map((span) => span.service);
  if (turn?.waiting && !isNew) lit.push("front-desk", "staff");
  for (const group of byId("diagram").children) {
    group.classList.toggle("lit", lit.includes(group.dataset.service));
  }
  if (changed("trace", [spans, working])) {
    byId("trace").replaceChildren(...spans.map((s) => line(s, path(s).length - 1, !working)));
    byId("trace").scrollTop = byId("trace").scrollHeight;
    const models = new Set(spans.map((span) => span.model).filter(Boolean));
    byId("model").textContent = models.size ? `Model: ${[...models].join(" and ")}` : "";
  }
  return !isNew;
}
