// One turn in the step view. The staff's page opens this one, and leaves its token for it.
const turn = encodeURIComponent(new URLSearchParams(location.search).get("turn"));
const view = document.getElementById("view");

async function get(path, token) {
  const response = await fetch(`api/${path}`, { headers: { Authorization: `Bearer ${token}` } });
  if (!response.ok) throw new Error();
  return response;
}

try {
  const token = sessionStorage.staffToken ?? (await (await get("demo")).json()).staff;
  stepView(await (await get(`staff/turns/${turn}/steps`, token)).json());
  const file = URL.createObjectURL(await (await get(`staff/turns/${turn}/run`, token)).blob());
  const save = Object.assign(document.createElement("a"), { href: file, download: `turn-${turn.slice(0, 8)}.json` });
  save.append("Save");
  view.querySelector("header select").before(save);
} catch {
  view.textContent = "This turn cannot be shown. Open it again from the staff's page.";
}
