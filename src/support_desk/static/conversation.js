// A conversation: each message, its answer, and the receipt that the server wrote.
import { byId, changed, element } from "./dom.js";

const PAGE_SIZE = 50;
export let limit = PAGE_SIZE;
byId("earlier").onclick = () => (limit += PAGE_SIZE);

function status(turn, isFirstOpen) {
  if (turn.unsent) return "Sending…";
  if (turn.waiting) return "Waiting for staff to approve…";
  return isFirstOpen ? "Working on it…" : "This will be answered after the message above.";
}

function exchange(turn, isFirstOpen) {
  const answer = turn.answer
    ? element("p", { className: "answer" }, turn.answer)
    : element("p", { className: "status" }, status(turn, isFirstOpen));
  const item = element("li", {}, element("p", { className: "said" }, turn.text), answer);
  if (turn.receipt) {
    item.append(element("p", { className: "receipt" }, element("b", {}, "Receipt: "), turn.receipt));
  }
  return item;
}

/** `addTo` may add something to each turn's item. */
export function drawConversation({ turns, more }, addTo = () => {}) {
  byId("earlier").hidden = !more;
  if (!changed("turns", turns)) return;
  const firstOpen = turns.find((turn) => !turn.done);
  const items = turns.map((turn) => {
    const item = exchange(turn, turn === firstOpen);
    addTo(item, turn);
    return item;
  });
  byId("turns").replaceChildren(...items);
  if (changed("last turn", turns.slice(-2).map((turn) => [turn.id, turn.answer, turn.receipt]))) {
    byId("conversation").scrollTop = byId("conversation").scrollHeight;
  }
}
