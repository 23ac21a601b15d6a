import { $, api, el, getJson } from "./dom.js";

let question = {}; // the task that waits for the user's next message, if there is one

// The conversation's id is in the address, so that a reload or a bookmark finds it again.
export const chatId = () => location.hash.slice(1);
export const newChatId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

// Draws the saved conversation, and again until every request in it has its reply.
export async function restore() {
  for (const chat = chatId(); chat === chatId(); await new Promise((go) => setTimeout(go, 1000))) {
    const saved = await getJson(`/api/chats/${encodeURIComponent(chat)}`);
    if (chat !== chatId()) break;
    $("messages").replaceChildren();
    question = {};
    for (const { text, reply } of saved) {
      add(el("p", { class: "message mine" }, text));
      reply ? showReply(reply) : add(el("p", { class: "status" }, "The team is still working on this."));
    }
    if (saved.every(({ reply }) => reply)) return saved.at(-1)?.reply;
  }
}

function showReply(reply) {
  question = { task: reply.task, conversation: reply.conversation };
  add(el("p", { class: "message reply", "data-state": reply.state }, reply.text));
}

export async function ask(text, onProgress) {
  const chat = chatId();
  const latest = el("summary", {}, "Asking the coordinator");
  const steps = el("ol", {});
  const status = el("details", { class: "status working" }, latest, steps);
  add(el("p", { class: "message mine" }, text), status);
  let reply = { state: "failed", text: "The connection ended before the reply. Reload the page to see it." };
  try {
    const response = await api("/api/chat", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ text, chat, ...question }),
    });
    for await (const { event, data } of serverEvents(response)) {
      if (event === "reply") reply = data;
      if (event !== "status") continue;
      latest.textContent = data.line;
      steps.append(el("li", {}, data.line));
      onProgress();
    }
  } catch (error) {
    if (error.status) reply.text = error.message;
  }
  status.classList.remove("working");
  latest.textContent = `Steps: ${steps.children.length}`;
  if (chat === chatId()) showReply(reply);
  return reply;
}

function add(...nodes) {
  $("messages").append(...nodes);
  $("messages").scrollTop = $("messages").scrollHeight;
}

// The browser's own EventSource cannot POST, and would send the request again after a break.
async function* serverEvents(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const blocks = (rest + read.value).split(/\r?\n\r?\n/);
    rest = blocks.pop();
    for (const block of blocks) {
      const found = block.match(/^event: (\w+)\r?\ndata: (.*)$/m);
      if (found) yield { event: found[1], data: JSON.parse(found[2]) };
    }
  }
}
