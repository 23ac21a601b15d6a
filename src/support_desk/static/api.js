// A page keeps nothing but unsent messages. It asks the server for the state, and draws it.
import { byId } from "./dom.js";

export class Refused extends Error {}
export class SignedOut extends Error {}

/** A link's token comes after the #, which a browser does not send, so no proxy can log it. */
export const linkToken = encodeURIComponent(location.hash.slice(1));
addEventListener("hashchange", () => location.reload());

export async function call(path, token, body) {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  const method = body ? "POST" : "GET";
  const signal = AbortSignal.timeout(20_000);
  const response = await fetch(`api/${path}`, { method, headers, signal, body: JSON.stringify(body) });
  if (response.status === 401) throw new SignedOut();
  if ([400, 409].includes(response.status)) throw new Refused((await response.json()).error);
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

/** Runs `refresh` again and again, and says so while it fails. */
export async function poll(refresh, milliseconds) {
  while (true) {
    try {
      await refresh();
      byId("problem").textContent = "";
    } catch (error) {
      if (error instanceof SignedOut) {
        byId("problem").textContent = "This link has expired, or is not for this page. Ask for a new one.";
        return document.querySelector("main").remove();
      }
      console.warn(error);
      byId("problem").textContent = "The desk is not answering. This page carries on when it does.";
    }
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
  }
}
