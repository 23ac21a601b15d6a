export const byId = (id) => document.getElementById(id);

/** Children that are strings become text, never markup. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const drawn = new Map();

/** Whether this differs from the last value under that name, so that only changes are drawn. */
export function changed(name, value) {
  const text = JSON.stringify(value);
  return drawn.get(name) !== text && Boolean(drawn.set(name, text));
}

/** The second click of a double click is ignored, as something else may have moved under it. */
export const onSingleClick = (act) => (click) => click.detail < 2 && act();

export function setTitle(text) {
  if (changed("title", text)) document.title = byId("title").textContent = text;
}
