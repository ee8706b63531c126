// The report's data, and the making of elements. Strings are only ever added as text nodes.
const report = JSON.parse(document.getElementById("data").textContent);
const SVG_TAGS = ["svg", "circle", "text", "title", "g", "path"];

// An attribute whose name starts with "on" is a listener. Children that are not there are left out.
function element(tag, attributes, ...children) {
  const made = SVG_TAGS.includes(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made[name] = value;
    else made.setAttribute(name, value);
  }
  return fill(made, children);
}

function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) parent.append(child);
  return parent;
}

const note = (...words) => element("p", { class: "note" }, words);
const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const credit = () => note("Made by causegraph. The links were found by a model: read the quote before you rely on one.");

// What is inside is made when it is first opened.
function folded(summary, inside) {
  const details = element("details", {}, element("summary", {}, summary));
  details.addEventListener("toggle", () => details.append(element("div", {}, inside())), { once: true });
  return details;
}

// A long list is shown in part, and says so.
function inParts(items, show, size = 200) {
  const [list, rest] = [element("ol", { class: "plain" }), element("p", { class: "note" })];
  const upTo = (end) => {
    const first = list.children.length;
    for (const item of items.slice(first, end)) list.append(element("li", {}, show(item)));
    const more = (label, to) => element("button", { onclick: () => upTo(to) }, label);
    fill(rest, end < items.length && [
      `${number(end)} of ${number(items.length)} are shown. `,
      end + size < items.length && [more(`Show ${size} more`, end + size), " "],
      more("Show all", items.length)]);
    if (first) list.children[first].querySelector("a, button")?.focus();
  };
  upTo(size);
  return [list, rest];
}
