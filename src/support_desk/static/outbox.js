// The customer's messages, kept until the server has them.
import { call, Refused } from "./api.js";
import { byId } from "./dom.js";

let outbox = JSON.parse(sessionStorage.outbox ?? "[]");

function store(messages) {
  outbox = messages;
  sessionStorage.outbox = JSON.stringify(outbox);
}

export function send(sender, text, newChat = false) {
  // The id lets the server recognise a message that is sent again after a reload or a restart.
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  store([...outbox, { id, text, new_chat: newChat, sender, unsent: true }]);
}

export const unsent = (sender) => outbox.filter((message) => message.sender === sender);

/** `tokenOf` gives a sender's token, or nothing if this page cannot write as them. */
export async function deliver(tokenOf) {
  for (const message of outbox.filter((each) => tokenOf(each.sender))) {
    await call("chat/", tokenOf(message.sender), message).catch((error) => {
      if (!(error instanceof Refused)) throw error;
      byId("message").value ||= message.text;
      alert(`This was not sent: ${error.message}`);
    });
    store(outbox.filter((other) => other !== message));
  }
}

export function onWrite(act) {
  byId("write").onsubmit = (event) => {
    event.preventDefault();
    const text = byId("message").value.trim();
    byId("message").value = "";
    if (text) act(text);
  };
}
