// The customer's chat is Deep Chat (https://deepchat.dev, MIT licence).
import "./vendor/deep-chat-2.4.2.js";
import { byId } from "./dom.js";

const chat = document.createElement("deep-chat");

export function startChat(send) {
  // With a font of our own, it does not fetch one from the web.
  chat.style.cssText = "display:block;width:100%;height:100%;border:0;font:1.05rem system-ui";
  chat.textInput = { placeholder: { text: "Write as the customer" }, characterLimit: 2000 };
  chat.messageStyles = {
    default: {
      shared: { bubble: { maxWidth: "85%" } },
      user: { bubble: { backgroundColor: "#1d5c8f" } },
    },
  };
  // In this mode it expects no reply to a message, and leaves the drawing of answers to us.
  chat.connect = {
    websocket: true,
    handler(_, signals) {
      signals.onOpen();
      signals.newUserMessage.listener = (body) => send(body.messages.at(-1).text);
    },
  };
  const rendered = new Promise((resolve) => (chat.onComponentRender = resolve));
  byId("chat").append(chat);
  return rendered;
}

/** `held` is a turn whose answer is not to be shown yet. */
export function drawChat(turns, held) {
  const answer = (turn) =>
    turn === held ? "…" : turn.waiting ? "*Waiting for staff to approve…*" : turn.answer || "…";
  const wanted = turns.flatMap((turn) => [
    { role: "user", text: turn.text },
    { role: "ai", text: answer(turn) },
  ]);
  let shown = chat.getMessages();
  if (shown.some((message, index) => message.role !== wanted[index]?.role)) {
    chat.clearMessages();
    shown = [];
  }
  wanted.forEach((message, index) => {
    if (shown[index]?.text === message.text) return;
    if (shown[index]) chat.updateMessage({ text: message.text }, index);
    else chat.addMessage(message);
    chat.scrollToBottom();
  });
}
