const main = document.querySelector("main");
const offline = document.querySelector("#offline");
let shown = "";

// The server draws the whole page, so an update is that page again, with what was unfolded kept.
async function update() {
  try {
    const response = await fetch(location.pathname, { signal: AbortSignal.timeout(5000) });
    if (!response.ok) throw new Error(response.statusText);
    const html = await response.text();
    if (html !== shown) {
      const fresh = new DOMParser().parseFromString(html, "text/html").querySelector("main");
      for (const details of fresh.querySelectorAll("details")) {
        details.open = document.getElementById(details.id)?.open ?? details.open;
      }
      main.replaceChildren(...fresh.childNodes);
      shown = html;
    }
    offline.hidden = true;
  } catch {
    offline.hidden = false;
  }
}

main.addEventListener("click", async ({ target }) => {
  const { remove, name } = target.dataset;
  if (remove && confirm(`Remove ${name} and their results from the board?`)) {
    await fetch(`${location.pathname}/${remove}`, { method: "DELETE" }).finally(update);
  }
});

(async function keepUpdating() {
  await update();
  setTimeout(keepUpdating, 2000);
})();
