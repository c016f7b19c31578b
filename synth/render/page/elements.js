"use strict";
// Users' text reaches the page only as text nodes and attribute values, never as markup.

// The page's address holds whatever the reader has chosen, so that a link or a reload shows the same.
let address;
function remember(at, key, values) {
  address.set("at", at);
  address.delete(key);
  for (const value of values) address.append(key, value);
  history.replaceState(null, "", `#${address}`);
}

function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child != null) element.append(child);
  return element;
}

const note = (text) => make("p", { class: "note" }, text);
const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const spoken = (name) => name.replaceAll("_", " ");
const shown = (cell) => cell || "(empty)";
const bodyRow = (cells, attributes) => make("tr", attributes, cells.map((cell) => make("td", {}, cell)));
const section = (id, title, ...children) => make("section", { id }, make("h2", {}, title), ...children);
const chip = (text, pressed, onclick) => make("button", { "aria-pressed": pressed, onclick }, shown(text));

// Makes a group of buttons one tab stop, within which the arrow keys move. Returns a way to mark one as chosen.
function roving(group, buttons) {
  function stopAt(chosen) {
    group.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
    chosen.tabIndex = 0;
  }
  function nearest(from, downwards) {
    const { x, y } = from.getBoundingClientRect();
    let best = from, least = Infinity;
    for (const button of buttons) {
      const box = button.getBoundingClientRect();
      const drop = (box.y - y) * downwards, distance = drop * 1e4 + Math.abs(box.x - x);
      if (drop > 1 && distance < least) [best, least] = [button, distance];
    }
    return best;
  }
  group.addEventListener("keydown", (event) => {
    const at = buttons.indexOf(event.target);
    const moves = {
      ArrowLeft: () => buttons[at - 1], ArrowRight: () => buttons[at + 1],
      ArrowUp: () => nearest(event.target, -1), ArrowDown: () => nearest(event.target, 1),
      Home: () => buttons[0], End: () => buttons.at(-1),
    };
    if (!moves[event.key] || event.altKey) return;
    event.preventDefault();
    const next = moves[event.key]() ?? event.target;
    stopAt(next);
    next.focus();
  });
  for (const button of buttons) button.tabIndex = -1;
  stopAt(group.querySelector("[aria-pressed=true]") ?? buttons[0]);
  return (chosen) => {
    group.querySelector("[aria-pressed=true]")?.setAttribute("aria-pressed", false);
    chosen?.setAttribute("aria-pressed", true);
    if (chosen) stopAt(chosen);
  };
}

let lists = 0;
// A field for text, with some of the `values` as suggestions.
function field(attributes, values) {
  const list = make("datalist", { id: `values-${lists++}` }, values.map((value) => make("option", { value })));
  const input = make("input", { list: list.id, autocomplete: "off", autocapitalize: "off", spellcheck: false, ...attributes });
  return [input, list];
}

// The address names the open tab under `key`. A tab is drawn afresh from the address each time that it opens.
function tabs(key, items, render, first = 0) {
  const body = make("div");
  const buttons = items.map((item, at) => chip(item.name, false, () => { remember(key, key, [item.name]); open(at); }));
  const bar = make("div", { class: "chips tabs" }, buttons);
  const mark = roving(bar, buttons);
  function open(at) {
    mark(buttons[at]);
    body.replaceChildren(render(items[at], key));
  }
  const named = items.findIndex((item) => item.name === address.get(key));
  open(named < 0 ? first : named);
  return make("div", {}, bar, body);
}
