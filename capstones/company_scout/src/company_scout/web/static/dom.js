// Everything on the page is built with `el`. A string given to it becomes a text node, never HTML,
// so nothing that was scraped can turn into markup.

export const $ = (id) => document.getElementById(id);

export function el(tag, attributes, ...children) {
  const node = tag.startsWith("svg:")
    ? document.createElementNS("http://www.w3.org/2000/svg", tag.slice(4))
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

export const badge = (text, kind = text) => el("span", { class: "badge", "data-kind": kind }, text);

export async function api(path, options) {
  const response = await fetch(path, options);
  if (response.ok) return response;
  const { error, detail = error?.message } = await response.json().catch(() => ({}));
  const message = typeof detail === "string" ? detail : `The server gave ${response.status}.`;
  throw Object.assign(new Error(message), { status: response.status });
}

export const getJson = async (path) => (await api(path)).json();
