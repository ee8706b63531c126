// One document: its text beside its graph. Strings are only ever added as text nodes.
const report = JSON.parse(document.getElementById("data").textContent);
const MOST_DRAWN = 200; // Links. A larger graph is drawn around the chosen one.

function element(tag, attributes, ...children) {
  const isSvg = ["svg", "circle", "text", "title", "g", "path", "marker", "foreignObject"].includes(tag);
  const made = isSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child || child === 0) made.append(child);
  return made;
}

const note = (...words) => element("p", { class: "note" }, words);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const onPages = (pages) => (pages.length ? `, p. ${[...new Set(pages)].join(", ")}` : "");

// Offsets count code points, so `letters` is an array and not a string.
function highlight(pane, letters, quotes, ends) {
  const cuts = [...new Set([0, letters.length, ...quotes.flat(), ...ends.flat()])].sort((a, b) => a - b);
  const covers = (spans, at) => spans.some(([start, end]) => start <= at && at < end);
  pane.replaceChildren(
    ...cuts.slice(1).map((end, n) => {
      const words = letters.slice(cuts[n], end).join("");
      if (!covers(quotes, cuts[n])) return words;
      return element("mark", covers(ends, cuts[n]) ? { class: "end" } : {}, words);
    }),
  );
  const first = pane.querySelector("mark");
  if (first) pane.scrollTop = first.offsetTop - pane.clientHeight / 3;
}

function linksAround(story, chosen) {
  const all = story.links.map((_, at) => at);
  if (all.length <= MOST_DRAWN) return all;
  const place = (at) => story.links[at].spans[0]?.[0] ?? at;
  const distance = (at) => Math.abs(place(at) - place(chosen));
  return all.sort((a, b) => distance(a) - distance(b)).slice(0, MOST_DRAWN / 4);
}

function schemaList(story) {
  if (!story.schemas.length) return note("No schema fits this document.");
  return story.schemas.map((schema) => [
    element("h3", {}, `${schema.name} (score ${schema.score.toFixed(2)})`),
    element("ul", {}, schema.roles.map(([event, role]) => element("li", {}, `${event} = `, element("i", {}, role)))),
    schema.missing.length ? note(`Not reported: ${schema.missing.join("; ")}`) : null,
  ]);
}

function showDocument(main, story, wanted) {
  const letters = Array.from(story.text);
  const nodes = new Map(story.nodes.map((node) => [node.id, node]));
  const text = element("div", { class: "text", tabindex: 0 }, story.text);
  const graph = element("div", { class: "graph" });
  const isLarge = story.links.length > MOST_DRAWN;
  const buttons = story.links.map((link, at) => {
    const remarks = `${link.from}:${link.to}${link.remarks.map((each) => `, ${each}`).join("")}${onPages(link.pages)}`;
    const words = [nodes.get(link.from).label, element("span", { class: link.relation }, ` ${link.relation} `), nodes.get(link.to).label];
    const button = element("button", {}, words, element("span", { class: "note" }, ` (${remarks})`));
    button.onclick = () => (choose(at), text.scrollIntoView({ block: "nearest" }));
    return button;
  });

  let arrows;

  function redraw(around) {
    const onNode = (node) => highlight(text, letters, node.spans, node.spans);
    arrows = drawGraph(graph, story, linksAround(story, around), onNode, (at) => choose(at, false));
  }

  function choose(at, mayRedraw = true) {
    const link = story.links[at];
    if (isLarge && mayRedraw) redraw(at);
    arrows.forEach((arrow, n) => arrow.classList.toggle("chosen", n === at));
    if (mayRedraw) arrows.get(at).scrollIntoView({ block: "nearest", inline: "nearest" });
    highlight(text, letters, link.spans, [link.from, link.to].flatMap((end) => nodes.get(end).spans));
    buttons.forEach((button, n) => button.setAttribute("aria-pressed", n === at));
  }

  main.replaceChildren(element("div", {},
    report.library && element("a", { href: "#" }, "← The whole library"),
    element("h1", {}, story.title ?? story.id),
    note([story.id, story.date, counted(story.links.length, "link")].filter(Boolean).join(" · ")),
    element("div", { class: "panes" }, text, graph),
    note("Click a link to see its quote. An arrow ENABLES; a thick line that ends in a bar BLOCKS. A dashed line was only proposed, or did not work. A dashed box is something that did not happen.",
      isLarge && " The graph is large, so the links nearest to the chosen one are drawn."),
    element("h2", {}, "Links"),
    element("ul", { class: "links" }, buttons.map((button) => element("li", {}, button))),
    element("h2", {}, "Schemas"),
    schemaList(story),
  ));
  redraw(0);
  const at = story.links.findIndex((link) => `${link.from}:${link.to}` === wanted);
  if (at >= 0) choose(at);
}
