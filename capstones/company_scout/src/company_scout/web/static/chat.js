import { $, api, el } from "./dom.js";

let question = {}; // the task that waits for the user's next message, if there is one

export async function ask(text, onProgress) {
  const latest = el("summary", {}, "Asking the coordinator");
  const steps = el("ol", {});
  const status = el("details", { class: "status working" }, latest, steps);
  add(el("p", { class: "message mine" }, text), status);
  let reply = { state: "failed", text: "The connection ended before the reply. What was saved is kept." };
  try {
    const response = await api("/api/chat", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ text, ...question }),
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
  question = { task: reply.task, conversation: reply.conversation };
  status.classList.remove("working");
  latest.textContent = `Steps: ${steps.children.length}`;
  add(el("p", { class: "message reply", "data-state": reply.state }, reply.text));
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
