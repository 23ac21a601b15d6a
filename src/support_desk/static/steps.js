// The step view. `step_view/page.py` makes its data. A run's texts only ever become text nodes.
"use strict";

const PLAY_MILLISECONDS = 1800;
const UNFOLDED_MESSAGES = 8;
const OWN_PARTS = ["model", "tools", "person"];

function make(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}

/** The last value of a table that `packing.py` made. Equal parts become one object. */
function unpack(table) {
  const values = [];
  for (const entry of table) {
    if (Array.isArray(entry)) {
      values.push([].concat(...entry.map((part) => (Array.isArray(part) ? values[part[0]] : [values[part]]))));
    } else if (entry && typeof entry === "object") {
      values.push(Object.fromEntries(Object.entries(entry).map(([key, index]) => [key, values[index]])));
    } else values.push(entry);
  }
  return values.at(-1);
}

/** JSON with each part on one line where it fits. */
function pretty(value, margin = "") {
  const flat = JSON.stringify(value, null, 1)?.replace(/([[{])\n */g, "$1").replace(/\n *([\]}])/g, "$1").replace(/\n */g, " ");
  if (!value || typeof value !== "object" || margin.length + flat.length <= 60) return flat;
  const inner = `${margin}  `;
  const isList = Array.isArray(value);
  const lines = Object.entries(value).map(([key, item]) => inner + (isList ? "" : `${JSON.stringify(key)}: `) + pretty(item, inner));
  return `${flat[0]}\n${lines.join(",\n")}\n${margin}${flat.at(-1)}`;
}

const asText = (value) => (typeof value === "string" ? value : pretty(value));
const code = (value) => make("pre", {}, asText(value) || "(nothing)");
const heading = (text) => make("h3", {}, text);
const card = (kind, label, ...content) => make("div", { className: `card ${kind}` }, make("b", {}, label), ...content);

/** Its content is made only when it is opened, which keeps a long history quick. */
function folded(label, content) {
  const details = make("details", {}, make("summary", {}, label));
  details.addEventListener("toggle", () => details.append(...[content()].flat()), { once: true });
  return details;
}

// ---- A model call

function contentOf(message) {
  const parts = Array.isArray(message.content) ? message.content : [message.content ?? ""];
  const calls = (message.tool_calls ?? []).map((call) => `calls ${call.function.name}(${call.function.arguments})`);
  return [...parts.map((part) => (typeof part === "string" ? part : (part.text ?? `(${part.type})`))), ...calls].filter(Boolean).join("\n");
}

const roleOf = (message) => ({ developer: "system", tool: "result" })[message.role] ?? message.role;

/** The provider gives only a total, so it is divided by each part's length. */
function tokenShares(frame) {
  const sizes = { system: 0, tools: JSON.stringify([frame.prompt.tools, frame.prompt.response_format].filter(Boolean)).length - 2, user: 0, result: 0 };
  for (const message of frame.prompt.messages) sizes[roleOf(message) in sizes ? roleOf(message) : "user"] += contentOf(message).length;
  const whole = Object.values(sizes).reduce((a, b) => a + b) || 1;
  const names = { system: "system prompt", tools: "schemas", user: "history", result: "results" };
  const parts = Object.keys(sizes).filter((kind) => sizes[kind]);
  const bars = parts.map((kind) => make("span", { className: kind }));
  bars.forEach((bar, index) => (bar.style.flexGrow = sizes[parts[index]]));
  const share = (kind) => (frame.tokens[0] ? `≈${Math.round((frame.tokens[0] * sizes[kind]) / whole)}` : `${Math.round((100 * sizes[kind]) / whole)}%`);
  const legend = parts.map((kind) => make("span", { className: kind }, `${names[kind]} ${share(kind)}`));
  return [make("div", { className: "shares" }, bars), make("div", { className: "legend" }, legend.flatMap((part) => [part, " "]))];
}

function oddsOf(odds) {
  const table = make("div", { className: "odds" });
  const visible = (text) => text.replaceAll("\n", "↵") || "∅";
  const chance = ([text, others]) => others.find(([other]) => other === text)?.[1] ?? 0;
  const pick = (index) => {
    buttons.forEach((button, other) => (button.ariaPressed = other === index));
    table.replaceChildren(...odds[index][1].flatMap(([text, probability]) => {
      const bar = make("i");
      bar.style.width = `${probability * 100}%`;
      return [code(JSON.stringify(text)), make("span", {}, `${(probability * 100).toFixed(1)}%`), bar];
    }));
  };
  const buttons = odds.map((token, index) => make("button", { onclick: () => pick(index) }, visible(token[0])));
  buttons.forEach((button, index) => button.style.setProperty("--doubt", 1 - chance(odds[index])));
  const chances = odds.map(chance);
  pick(chances.indexOf(Math.min(...chances)));
  const advice = make("div", { className: "note" }, "The redder a token, the less sure the model was. Pick one.");
  return [heading("Token by token"), advice, make("div", { className: "tokens" }, buttons), table];
}

function modelCall(frame, last, edit) {
  const parts = [];
  if (frame.reply) {
    const calls = frame.reply.calls.map((call) => `calls ${call.name}(${asText(call.args)})`);
    parts.push(card("assistant", "reply", code([frame.reply.text, ...calls].filter(Boolean).join("\n"))));
  }
  if ("output" in frame) parts.push(card(frame.failed ? "failed" : "assistant", frame.failed ? "error" : "reply", code(frame.output)));
  if (frame.odds?.length) parts.push(...oddsOf(frame.odds));
  if (!frame.prompt) return [...parts, card("user", "input", code(frame.input))];

  const { messages, tools = [], response_format: form } = frame.prompt;
  const seen = new Set([...(last?.prompt?.messages ?? []), ...(last?.prompt?.tools ?? [])]);
  const isNew = (part) => last && !seen.has(part) && make("mark", {}, "new");
  const messageCard = (message) => {
    const role = roleOf(message);
    const button = role === "system" && message === messages[0] && edit(contentOf(message), (system) => ({ system }));
    return card(role, role === "result" ? "tool result" : role, isNew(message), button, code(contentOf(message)));
  };
  const toolCard = (tool) => {
    const { name, description = "", parameters } = tool.function ?? tool;
    const button = edit(description, (text) => ({ descriptions: { [name]: text } }));
    return card("tools", name, isNew(tool), button, code(description), folded("Its arguments", () => code(parameters ?? {})));
  };
  const old = messages.slice(1, -UNFOLDED_MESSAGES);
  parts.push(heading("What it was sent"), ...tokenShares(frame));
  if (roleOf(messages[0]) !== "system") {
    const button = edit("", (system) => ({ system }));
    if (button) parts.push(card("system", "no system prompt", button));
  }
  parts.push(messageCard(messages[0]));
  if (old.length) parts.push(folded(`${old.length} earlier messages`, () => old.map(messageCard)));
  parts.push(...messages.slice(1 + old.length).map(messageCard));
  if (tools.length) parts.push(heading("The tools on offer"), ...tools.map(toolCard));
  if (form) parts.push(folded("The schema that the reply must fit", () => code(form)));
  if (frame.template) parts.push(heading("The text after the chat template"), card("system", "", code(frame.template.join(""))));
  if (frame.request) parts.push(folded("The request, exactly as sent", () => code(frame.request)));
  return parts;
}

// ---- Any step

function factsOf(frame) {
  const ends = [frame.owner, frame.other].filter(Boolean);
  const facts = [(frame.outward ? ends : ends.reverse()).join(" → "), frame.model];
  if (frame.tokens?.[0]) facts.push(`${frame.tokens[0]} tokens in, ${frame.tokens[1]} out`);
  if ("seconds" in frame) facts.push(frame.seconds < 1 ? `${Math.round(frame.seconds * 1000)} ms` : `${frame.seconds.toFixed(1)} s`);
  if (frame.handshake) facts.push("once, on connecting");
  if (frame.replayed) facts.push("replayed, not run again");
  return make("p", { className: "note" }, facts.filter(Boolean).join(" · "));
}

function bodyOf(frames, index, edit) {
  const frame = frames[index];
  if (frame.kind === "model") {
    const sameAgent = (other) => other.kind === "model" && other.agent === frame.agent;
    return modelCall(frame, frames.slice(0, index).findLast(sameAgent), edit);
  }
  const labels = { text: "", arguments: "arguments", message: frame.kind, question: "question", answer: "answer" };
  const parts = Object.keys(labels).filter((key) => key in frame).map((key) => card(frame.kind, labels[key], code(frame[key])));
  if ("result" in frame) {
    const button = edit(frame.result, (result) => ({ result }));
    const label = frame.edited ? "the changed result" : frame.kind === "tool" ? "result" : "the caller's result";
    parts.push(card(frame.failed ? "failed" : "result", label, button, code(frame.result)));
  }
  return parts;
}

// ---- The diagram: a tree of processes, each with its own model, tools and person

const nodeOf = (frame) => (OWN_PARTS.includes(frame.other) ? `${frame.owner}/${frame.other}` : frame.other);

function diagram(root, frames) {
  const [WIDTH, HEIGHT, ACROSS, DOWN] = [150, 36, 226, 46];
  const nodes = new Map([[root, { id: root, label: root, children: [] }]]);
  const add = (id, label, parent, protocol) => {
    if (!id) return;
    if (!nodes.has(id)) nodes.get(parent).children.push(nodes.set(id, { id, label, children: [] }).get(id));
    nodes.get(id).protocol ||= protocol;
  };
  for (const frame of frames) {
    add(frame.owner, frame.owner, root, "");
    add(nodeOf(frame), frame.other, frame.owner, ["MCP", "A2A"].includes(frame.kind) ? frame.kind : "");
  }
  const draw = (tag, attributes, ...children) => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  };
  const svg = draw("svg", { role: "img", "aria-label": "The system, with this step's hop lit" });
  let [rows, columns] = [0, 0];
  (function place(node, column) {
    columns = Math.max(columns, column);
    node.children.forEach((child) => place(child, column + 1));
    node.x = column * ACROSS;
    node.y = node.children.length ? (node.children[0].y + node.children.at(-1).y) / 2 : rows++ * DOWN + HEIGHT / 2;
    for (const child of node.children) {
      const [x, end] = [node.x + WIDTH, child.x];
      child.hop = draw("g", { class: "hop" },
        draw("path", { d: `M${x} ${node.y}h20V${child.y}H${end}` }),
        draw("polygon", { class: "out", points: `${end},${child.y} ${end - 13},${child.y - 8} ${end - 13},${child.y + 8}` }),
        draw("polygon", { class: "back", points: `${x},${node.y} ${x + 13},${node.y - 8} ${x + 13},${node.y + 8}` }),
        draw("text", { x: x + 44, y: child.y - 13 }, child.protocol));
      svg.append(child.hop);
    }
    const squeezed = node.label.length > 14 ? { textLength: WIDTH - 12, lengthAdjust: "spacingAndGlyphs" } : {};
    node.box = draw("g", { class: node.id === node.label ? "" : "own" },
      draw("rect", { x: node.x, y: node.y - HEIGHT / 2, width: WIDTH, height: HEIGHT, rx: 7 }),
      draw("text", { x: node.x + WIDTH / 2, y: node.y, ...squeezed }, node.label.slice(0, 24)));
    svg.append(node.box);
  })(nodes.get(root), 0);
  const width = columns * ACROSS + WIDTH;
  const margin = Math.max(4, (480 - width) / 2); // or a small system would fill the column
  svg.setAttribute("viewBox", `${-margin} -6 ${width + 2 * margin} ${rows * DOWN + 2}`);

  const light = (frame) => {
    svg.querySelectorAll(".lit").forEach((part) => part.classList.remove("lit", "outward"));
    svg.setAttribute("class", frame?.failed ? "failed" : (frame?.kind ?? ""));
    if (!frame) return;
    const other = nodes.get(nodeOf(frame));
    for (const part of [other?.hop, nodes.get(frame.owner).box, other?.box].filter(Boolean)) {
      part.classList.add("lit", ...(frame.outward ? ["outward"] : []));
      svg.append(part); // on top of the lines that it shares
    }
  };
  return { svg, light };
}

// ---- The page

/** `table` is the packed data. Links have the form #step=3, or #run=2&step=3. */
function stepView(table) {
  const data = unpack(table);
  const view = document.getElementById("view");
  let [chosen, position, timer] = [-1, 0, 0];
  let sides, numbers, rows, picture;

  const button = (label, title, onclick) => make("button", { title, ariaLabel: title, onclick }, label);
  const back = button("←", "Previous step", () => move(position - 1));
  const forward = button("→", "Next step", () => move(position + 1));
  const play = make("button", { onclick: () => setPlaying(!timer) }, "Play");
  const slider = make("input", { type: "range", min: 0, ariaLabel: "Step", oninput: () => move(Number(slider.value)) });
  const theme = button("◐", "Switch between light and dark", () => {
    const { style } = document.documentElement;
    const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
  });
  const picker = make("select", { ariaLabel: "Run", onchange: () => (choose(picker.selectedIndex), move(0)) });
  const [counter, about, nav, main] = [make("output"), make("p"), make("nav"), make("main", { ariaLive: "polite" })];
  view.replaceChildren(make("header", {}, back, play, forward, counter, slider, theme, picker, about), nav, main);

  const frameAt = (side, number) => side.run.frames[side.indexes[number - 1]];
  const linkTo = (number) => `#${data.runs.length > 1 ? `run=${chosen + 1}&` : ""}step=${number}`;
  const stepLink = (number, properties, ...content) => {
    const onclick = (click) => (click.preventDefault(), move(numbers.indexOf(number)));
    return make("a", { href: linkTo(number), onclick, ...properties }, ...content);
  };

  function choose(index) {
    const run = data.runs[(chosen = index)];
    // A side has a frame, or a gap, for each row.
    const indexes = run.whatIf?.rows ?? run.frames.map((_, index) => [index]);
    const shown = run.whatIf ? [data.runs[run.whatIf.of], run] : [run];
    sides = shown.map((each, side) => ({ run: each, indexes: indexes.map((row) => row[side]) }));
    const count = indexes.length;
    const listed = (number) => !data.only || data.only.includes(frameAt(sides.at(-1), number)?.kind);
    numbers = Array.from({ length: count }, (_, index) => index + 1).filter(listed);
    const cell = (number) => (side) => {
      const frame = frameAt(side, number);
      if (!frame) return stepLink(number, { tabIndex: -1 });
      const className = `${frame.failed ? "failed" : frame.kind}${frame.replayed ? " replayed" : ""}`;
      const where = sides.length === 1 && frame.owner !== run.root && make("small", {}, `${frame.owner}:\u00a0`);
      const arrow = "message" in frame ? (frame.outward ? "→ " : "← ") : "";
      return stepLink(number, { className, title: frame.title, tabIndex: -1 }, make("small", {}, `${side.indexes[number - 1] + 1}`), where, arrow + frame.title);
    };
    rows = numbers.map((number) => make("li", { className: number === run.whatIf?.differs ? "differs" : "" }, sides.map(cell(number))));
    picture = diagram(run.root, shown.flatMap((each) => each.frames));
    nav.replaceChildren(picture.svg, make("ol", {}, rows));
    view.className = run.whatIf ? "comparing" : "";
    slider.max = numbers.length - 1;
    picker.hidden = data.runs.length < (data.runs.at(-1).whatIf ? 3 : 2);
    picker.replaceChildren(...data.runs.map((each, n) => new Option(each.whatIf?.change ?? (each.title || `Run ${n + 1}`), n, false, n === index)));
    about.replaceChildren(...Object.entries(run.about).flatMap(([label, text]) => [make("b", {}, `${label}: `), `${text} `]));
    if (run.whatIf) {
      const { step, change, differs } = run.whatIf;
      const found = differs ? stepLink(differs, {}, `They first differ at step ${differs}.`) : "Both runs do and say the same.";
      about.replaceChildren(make("b", {}, "What if: "), `${change}, at step ${step}. `, found);
    }
  }

  /** Gives the button that opens a text for editing, where a server can run the change. */
  const editor = (run, step) => (text, asChange) => {
    if (!data.editable) return null;
    const open = make("button", {}, "What if…");
    open.onclick = () => {
      setPlaying(false);
      const box = make("textarea", { value: text, rows: 4, ariaLabel: "The new text" });
      const problem = make("div", { role: "alert" });
      const go = make("button", {}, "Run from here");
      go.onclick = async () => {
        [go.disabled, go.textContent, problem.textContent] = [true, "Running…", ""];
        try {
          const body = JSON.stringify({ run: data.runs.indexOf(run), step, ...asChange(box.value) });
          const response = await fetch("what-if", { method: "POST", body });
          const answer = await response.json();
          if (!response.ok) return (problem.textContent = answer.error);
          data.runs = unpack(answer).runs;
          openAt(data.runs.length - 1);
        } catch {
          problem.textContent = "The server did not answer. Is it still running?";
        } finally {
          [go.disabled, go.textContent] = [false, "Run from here"];
        }
      };
      open.parentNode.append(box, go, problem);
      open.remove();
      box.focus();
    };
    return open;
  };

  function draw(side, isSecond) {
    const number = numbers[position];
    const [frame, index] = [frameAt(side, number), side.indexes[number - 1]];
    const differs = data.runs[chosen].whatIf?.differs === number && make("mark", { className: "differs" }, "first difference");
    const label = sides.length > 1 && make("p", {}, make("b", {}, isSecond ? "With the change " : "As it was "), differs);
    if (!frame) return make("article", {}, label, make("p", { className: "note" }, number ? "This run has no such step." : "Nothing was traced."));
    const title = make("h2", {}, frame.title);
    return make("article", { className: frame.failed ? "failed" : frame.kind }, label, title, factsOf(frame), bodyOf(side.run.frames, index, editor(side.run, index + 1)));
  }

  function go(wanted) {
    rows[position]?.removeAttribute("aria-current");
    position = Math.max(0, Math.min(wanted, numbers.length - 1));
    const number = numbers[position];
    main.replaceChildren(...sides.map(draw));
    main.scrollTop = 0;
    picture.light(frameAt(sides.at(-1), number) ?? frameAt(sides[0], number));
    [back.disabled, forward.disabled, slider.value] = [position === 0, position >= numbers.length - 1, position];
    if (!number) return;
    counter.value = `Step ${number} of ${sides[0].indexes.length}`;
    const row = rows[position];
    row.setAttribute("aria-current", "step");
    row.parentNode.scrollTop = row.offsetTop - (row.parentNode.clientHeight - row.offsetHeight) / 2;
    try {
      history.replaceState(null, "", location.href.split("#")[0] + linkTo(number));
    } catch {} // a notebook's frame has no address of its own
  }

  function move(wanted) {
    setPlaying(false);
    go(wanted);
  }

  function setPlaying(playing) {
    clearInterval(timer);
    if (playing && position === numbers.length - 1) go(0);
    timer = playing ? setInterval(() => (go(position + 1), forward.disabled && setPlaying(false)), PLAY_MILLISECONDS) : 0;
    play.textContent = playing ? "Pause" : "Play";
  }

  function openAt(index, step) {
    choose(data.runs[index] ? index : data.runs.at(-1).whatIf ? data.runs.length - 1 : 0);
    const { whatIf } = data.runs[chosen];
    move(numbers.indexOf(step || whatIf?.differs || whatIf?.step));
  }

  function followLink() {
    const link = new URLSearchParams(location.hash.slice(1));
    openAt(link.get("run") - 1, Number(link.get("step")) || data.step);
  }

  addEventListener("hashchange", followLink);
  addEventListener("keydown", (event) => {
    if (event.target.matches("textarea, select") || event.altKey || event.ctrlKey || event.metaKey) return;
    const targets = { ArrowLeft: position - 1, ArrowRight: position + 1, Home: 0, End: Infinity };
    // A presenter's clicker sends these two.
    if (parent !== window) Object.assign(targets, { PageUp: position - 1, PageDown: position + 1 });
    if (event.key in targets) move(targets[event.key]);
    else if (event.key === " " && !event.target.matches("button, summary")) setPlaying(!timer);
    else return parent !== window && parent.postMessage({ stepViewKey: event.key }, "*"); // for a slide
    event.preventDefault();
  });
  followLink();
}
