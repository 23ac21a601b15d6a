import { ask, chatId, newChatId, restore } from "./chat.js";
import { $, api, badge, el, getJson } from "./dom.js";
import { scorecard } from "./scorecard.js";

const dollars = new Intl.NumberFormat("en", { style: "currency", currency: "USD", notation: "compact", maximumSignificantDigits: 3 });
let about, chosen, listings = 0, listedAt = 0;

// Wraps a handler, so that any failure is said on the page.
const safely = (work) => async (...given) => {
  try {
    await work(...given);
    $("error").hidden = true;
  } catch (error) {
    if (error.status === 401) return location.reload(); // to the sign-in form
    $("error").hidden = false;
    $("error").textContent = error.message;
  }
};

async function list() {
  const query = `?${new URLSearchParams({ q: $("search").value })}`, mine = ++listings;
  listedAt = Date.now();
  const companies = await getJson(`/api/companies${query}`);
  if (mine !== listings) return; // a newer search has overtaken this one
  $("export").href = `/api/export.csv${query}`;
  $("rows").replaceChildren(...companies.map(row));
  $("empty").textContent = companies.length ? "" : $("search").value ? "Nothing matches." : "Empty so far. Ask the team to find companies.";
}

function row({ name, score, revenue, staff, flags, partial }) {
  const cells = [score, revenue === null ? null : dollars.format(revenue), staff];
  const line = el("tr", { "data-name": name, "aria-current": name === chosen },
    el("td", {}, el("button", {}, name), flags.length > 0 && badge("flagged"), partial.length > 0 && badge("partial")),
    cells.map((cell) => el("td", {}, cell ?? "–")));
  line.onclick = safely(async () => {
    await refresh(name);
    $("scorecard").scrollIntoView({ block: "nearest" }); // on a phone it is below the list
  });
  return line;
}

async function choose(name) {
  chosen = name;
  for (const line of $("rows").children) line.setAttribute("aria-current", line.dataset.name === name);
  const card = await getJson(`/api/company?${new URLSearchParams({ name })}`).catch((error) => {
    chosen = undefined; // it was taken out of the catalogue
    throw error;
  });
  const remove = Object.assign(el("button", { id: "remove" }, "Remove from the catalogue"), { onclick: () => forget(name) });
  if (name === chosen) $("scorecard").replaceChildren(...scorecard(card, about.invented), remove);
  suggest();
}

const forget = safely(async (name) => {
  if (!confirm(`Remove ${name}, with all that was found about it?`)) return;
  await api(`/api/company?${new URLSearchParams({ name })}`, { method: "DELETE" });
  chosen = undefined;
  $("scorecard").replaceChildren();
  await refresh();
});

function suggest() {
  const requests = about.recorded ?? ["Find companies that fit", ...(chosen
    ? [`Draft an approach to ${chosen}`, `Who shares clients with ${chosen}?`]
    : about.invented ? ["Research Brightforge Data", "Score Cobaltine Systems"] : [])];
  $("suggestions").replaceChildren(...requests.map((text) =>
    Object.assign(el("button", {}, text), { onclick: () => send(text) })));
}

const send = safely(async (text) => {
  if ($("send").disabled) return;
  $("send").disabled = true;
  $("request").value = "";
  const reply = await ask(text, () => Date.now() - listedAt > 1500 && safely(list)());
  $("send").disabled = false;
  await refresh(reply.company);
});

// All together, or an edit to acquirer.toml would leave old scores beside new ones.
async function refresh(name) {
  about = await getJson("/api/about");
  $("acquirer").textContent = `for ${about.acquirer}`;
  $("badges").replaceChildren(
    about.invented ? badge("Sample web: every company is invented", "partial") : badge("Real web"),
    badge(about.model ? `LLM: ${about.model}${about.recorded ? ", recorded" : ""}` : "Rules only, no LLM"));
  suggest();
  await Promise.all([list(), listChats(), (name || chosen) && choose(name || chosen)]);
}

async function listChats() {
  const saved = await getJson("/api/chats");
  $("chats").replaceChildren(el("option", { value: "" }, "New conversation"),
    ...saved.map(({ chat, title }) => el("option", { value: chat }, title)));
  $("chats").value = saved.some(({ chat }) => chat === chatId()) ? chatId() : "";
}

async function open() {
  if (!chatId()) history.replaceState(null, "", `#${newChatId()}`);
  $("send").disabled = true;
  await safely(refresh)(); // a slip in acquirer.toml is shown, and leaves the chat usable
  const reply = await restore();
  $("send").disabled = false;
  await refresh(reply?.company);
}

$("ask").onsubmit = (event) => (event.preventDefault(), send($("request").value));
$("search").oninput = safely(() => refresh());
$("chats").onchange = () => (location.hash = $("chats").value || newChatId());
onhashchange = safely(open);
safely(open)();
