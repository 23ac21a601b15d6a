import { badge, el } from "./dom.js";

export function scorecard(card, invented) {
  const link = (url, text, title = url) => {
    if (!/^https?:\/\//.test(url)) return el("span", { title }, text); // a file, or not a safe link
    const href = invented ? url.replace(/^https?:\/\//, "/invented/") : url;
    return el("a", { href, title, target: "_blank", rel: "noreferrer" }, text);
  };
  const source = ({ source, url, date, quote }) =>
    el("small", {}, link(url, source.replace("_", " "), `${url}\n${quote}`), ` ${date}`);
  const entry = ({ value, mark, sources }) =>
    el("div", { class: "entry" }, el("span", {}, value), mark && badge(mark), sources.map(source));
  const changes = card.changes.map((c) => el("li", {}, `${c.date}, ${c.field}: ${c.old} → ${c.new}`));
  return [
    el("div", { class: "title" },
      el("div", {}, el("h2", {}, card.name), link(card.website, card.website)),
      card.score
        ? el("div", { class: "total" }, card.score.points, el("small", {}, ` / ${card.score.out_of}`))
        : badge("not yet researched")),
    ...card.caveats.map((line) => el("p", { class: "caveat" }, line)),
    card.score && el("table", { class: "points" }, card.score.lines.map(pointsRow)),
    el("div", { class: "charts" }, chart("Staff", card.history.staff), chart("Revenue", card.history.revenue)),
    el("dl", {}, Object.entries(card.facts).map(([title, entries]) => [
      el("dt", {}, title),
      el("dd", {}, entries.length ? entries.map(entry) : el("span", { class: "quiet" }, "unknown")),
    ])),
    changes.length > 0 && el("div", {}, el("h3", {}, "Changes"), el("ul", {}, changes)),
    el("p", { class: "quiet" }, `Extraction: ${card.extraction.join("; ") || "none"}. Spent so far: ${card.usage}.`),
  ].filter(Boolean);
}

function pointsRow({ criterion, points, out_of, reason }) {
  return el("tr", {},
    el("th", {}, criterion),
    el("td", {}, el("progress", { value: points, max: out_of, "aria-label": criterion })),
    el("td", {}, `${points} / ${out_of}`),
    el("td", {}, reason));
}

function chart(title, history) {
  const years = history.slice(-6);
  const most = Math.max(1, ...years.map((point) => point.value));
  const step = 260 / years.length;
  const bars = years.map(({ year, value, label }, n) => {
    const height = (58 * value) / most, x = step * (n + 0.5);
    return [
      el("svg:rect", { x: x - 16, y: 74 - height, width: 32, height, rx: 3 }),
      el("svg:text", { x, y: 70 - height }, label.replace(" million", "M").replace(" billion", "B")),
      el("svg:text", { x, y: 88, class: "year" }, year),
    ];
  });
  const words = `${title}: ${years.map((point) => `${point.label} in ${point.year}`).join(", ")}`;
  return el("figure", {}, el("figcaption", {}, `${title} by year`),
    years.length
      ? el("svg:svg", { viewBox: "0 0 260 92", role: "img", "aria-label": words }, bars)
      : el("span", { class: "quiet" }, "unknown"));
}
