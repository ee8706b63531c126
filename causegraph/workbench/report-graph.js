// A document's graph as SVG, in layers from its first causes down.
const BOX = { width: 150, height: 62, across: 170, down: 104 };

// Each layer is ordered by where its nodes' causes are, which undoes most crossings.
function arrange(nodes, links) {
  const levels = [...new Set(nodes.map((node) => node.level))].sort((a, b) => a - b);
  const layers = levels.map((level) => nodes.filter((node) => node.level === level));
  const widest = Math.max(1, ...layers.map((layer) => layer.length));
  const at = new Map();
  layers.forEach((layer, depth) => {
    const pull = (node) => {
      const causes = links.filter((link) => link.to === node.id && at.has(link.from));
      return causes.length ? causes.reduce((sum, link) => sum + at.get(link.from).x, 0) / causes.length : 1e9;
    };
    layer.sort((a, b) => pull(a) - pull(b)).forEach((node, place) =>
      at.set(node.id, { x: BOX.across * (place + (widest - layer.length) / 2 + 0.75), y: BOX.down * (depth + 0.5) }));
  });
  return { at, width: BOX.across * (widest + 0.5), height: BOX.down * layers.length };
}

// A link that skips a layer or runs backwards bends, to pass what lies between.
function curve(from, to) {
  const side = BOX.width / 2;
  if (from === to) return `M ${from.x + side} ${from.y - 12} c 40 -20 40 44 0 24`;
  const way = Math.sign(to.y - from.y) || 1;
  const [start, end] = [from.y + (way * BOX.height) / 2, to.y - ((to.y === from.y ? -1 : way) * BOX.height) / 2];
  const bend = Math.abs(to.y - from.y) > BOX.down ? BOX.across * 0.7 * (to.x < from.x ? 1 : -1) : 0;
  const shift = way < 0 ? 30 : 0;
  const [x1, x2] = [from.x + shift, to.x + shift];
  return `M ${x1} ${start} C ${x1 + bend} ${start + 24 * way} ${x2 + bend} ${end - 24 * way} ${x2} ${end}`;
}

const marker = (id, d) =>
  element("marker", { id, viewBox: "0 0 10 10", refX: 9, refY: 5, markerWidth: 13, markerHeight: 13, markerUnits: "userSpaceOnUse", orient: "auto" },
    element("path", { d, class: id }));

// `shown` has the places of the links to draw. Returns their drawings, by those places.
function drawGraph(pane, story, shown, onNode, onLink) {
  const links = shown.map((place) => story.links[place]);
  const linked = new Set(links.flatMap((link) => [link.from, link.to]));
  const nodes = story.nodes.filter((node) => linked.has(node.id));
  const { at, width, height } = arrange(nodes, links);
  const arrows = links.map((link, n) => {
    const d = curve(at.get(link.from), at.get(link.to));
    const arrow = element("g", { class: `link ${link.relation}${link.real ? "" : " unreal"}` },
      element("path", { d, class: "target" }), element("path", { d, class: "line", "marker-end": `url(#${link.relation})` }));
    arrow.onclick = () => onLink(shown[n]);
    return arrow;
  });
  const boxes = nodes.map((node) => {
    const box = element("button", { class: `${node.kind}${node.negated ? " negated" : ""}`, title: node.label }, node.label);
    box.onclick = () => onNode(node);
    const { x, y } = at.get(node.id);
    return element("foreignObject", { x: x - BOX.width / 2, y: y - BOX.height / 2, width: BOX.width, height: BOX.height }, box);
  });
  pane.replaceChildren(element("svg", { viewBox: `0 0 ${width} ${height}`, style: `min-width: ${0.75 * width}px; max-width: ${width}px` },
    marker("ENABLES", "M 0 0 L 10 5 L 0 10 z"), marker("BLOCKS", "M 7 -3 h 3 v 16 h -3 z"), arrows, boxes));
  return new Map(shown.map((place, n) => [place, arrows[n]]));
}
