// One document: its story, the rest of its links on demand, and the schemas that it follows.
function schemaList(schemas) {
  if (!schemas.length) return note("No schema fits this document.");
  return schemas.map(({ name, score, steps }) => {
    const [told, untold] = [true, false].map((isTold) => steps.filter((step) => step.length > 1 === isTold));
    return folded(`${name} (score ${score.toFixed(2)})`, () => [
      element("ul", {}, told.map(([step, ...events]) => element("li", {}, element("i", {}, step), `: ${events.join("; ")}`))),
      untold.length > 0 && note(`Not reported: ${untold.join("; ")}.`)]);
  });
}

function heading(story, ...facts) {
  return [
    report.library && element("a", { href: "#" }, "← The whole library"),
    element("h1", { tabindex: -1 }, story.title ?? story.id),
    note([story.id, story.date, ...facts].filter(Boolean).join(" · "))];
}

function showText(main, story) {
  fill(main, element("article", {}, heading(story), element("div", { class: "text" }, story.text),
    note("To keep this file small, this document has no picture here. “causegraph report ID” draws it.")));
}

// `wanted` is the id of a link or a node to start at.
function showDocument(main, story, wanted) {
  const nodes = story.nodes.map(([id, name, part, note, spans]) => ({ id, name, part, note, spans }));
  const links = story.links.map(([from, to, sign, remarks, spans]) => {
    const relation = sign > 0 ? "ENABLES" : "BLOCKS";
    return { from: nodes[from], to: nodes[to], id: `${nodes[from].id}:${nodes[to].id}`, relation, remarks, spans };
  });
  const reader = new Reader(story);
  const words = (link) => [link.from.name, element("span", { class: link.relation }, ` ${link.relation} `), link.to.name,
    element("span", { class: "note" }, ` (${[link.id, ...link.remarks].join(", ")})`)];
  const linkButton = (link) => element("button", { class: "row", onclick: () => chooseChain([link]) }, words(link));

  function chooseChain(chain) {
    const hadFocus = reader.chosen.contains(document.activeElement);
    const ends = [chain[0].from, ...chain.map((link) => link.to)];
    const onward = ends.map((node) => element("button", { class: "row", onclick: () => chooseNode(node) }, `All about: ${node.name}`));
    reader.show(chain.map((link) => element("p", {}, words(link))), chain.flatMap((link) => link.spans), ends.map((node) => node.spans), onward);
    if (hadFocus) reader.chosen.querySelector("button").focus({ preventScroll: true });
  }

  function chooseNode(node) {
    const hadFocus = reader.chosen.contains(document.activeElement);
    const own = links.filter((link) => link.from === node || link.to === node);
    const title = element("p", {}, element("b", {}, node.name), element("span", { class: "note" }, ` (${node.id})`));
    reader.show(title, [], [node.spans], own.length ? own.map(linkButton) : note("No link was found for it."));
    if (hadFocus) reader.chosen.querySelector("button")?.focus({ preventScroll: true });
  }

  const drawn = (drawing) => picture(drawing, nodes, (at) => chooseNode(nodes[at]), (arrow) => chooseChain(arrow.links.map((at) => links[at])));
  const section = ([title, drawing]) => {
    const first = links[drawing.arrows[0][5][0]];
    const page = story.pages.findLastIndex((start) => start <= Math.max(...first.spans.map((span) => span[0]))) + 1;
    const name = story.sections.length > 1 ? title || `From “${first.from.name}”` : "As one picture";
    return folded([name, element("span", { class: "note" }, page > 0 && ` p. ${page},`, ` ${counted(drawing.arrows.length, "link")}`)], () => drawn(drawing));
  };
  const hasStory = story.story.boxes.length > 0;
  fill(main,
    element("article", {},
      heading(story, counted(links.length, "link"), links.length > 0 && !story.hasRoles && "roles worked out from the links"),
      links.length === 0 && element("p", { class: "empty" }, "No causal link was found in this document."),
      hasStory && [drawn(story.story), note(story.story.boxes.length < nodes.length && `The leading ${story.story.boxes.length} of its ${number(nodes.length)} events.`, legend(story.story, ...story.sections.map((each) => each[1])))],
      links.length > 0 && [
        element("h2", {}, "Every link"),
        story.sections.map(section),
        folded("As a list", () => element("ul", { class: "links plain" }, links.map((link) => element("li", {}, linkButton(link)))))],
      element("h2", {}, "Schemas"),
      schemaList(story.schemas),
      credit()),
    reader.element);
  if (!hasStory) reader.open(true);
  const [link, node] = [links, nodes].map((every) => every.find((each) => each.id === wanted));
  if (link) chooseChain([link]);
  else if (node) chooseNode(node);
}
