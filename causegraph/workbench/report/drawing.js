// Boxes and arrows. They lie where Python put them, or on a narrow screen, in one column.
const LEAST_SCALE = 0.86; // At this, a name is still 12 pixels high.
const COLUMN = { gutter: 52, head: 11 };
const DASHES = { real: "none", unreal: "7 5", tie: "1.5 4" };

function boxButton({ name, part, note: remark, count }, onclick) {
  const look = report.looks[part];
  const caption = [[look.caption, remark].filter(Boolean).join(", "), count].filter(Boolean).join(" · ");
  const border = `${look.border}px ${look.is_dashed ? "dashed" : "solid"} ${look.ink}`;
  const style = `background: ${look.fill}; border: ${border}; border-radius: ${look.radius}px`;
  return element("button", { class: "box", style, title: name, onclick },
    caption && element("b", { style: `color: ${look.ink}` }, caption, " "), element("span", {}, name));
}

// `points` are those of a Bezier path, as x, y, x, y and so on. The head lies past its end.
function arrowShapes({ sign, line, width, links }, points) {
  const d = `M ${points.slice(0, 2).join(" ")} C ${points.slice(2).join(" ")}`;
  const [x, y] = points.slice(-2);
  let before = points.length - 4;
  while (before > 0 && points[before] === x && points[before + 1] === y) before -= 2;
  const turn = (Math.atan2(y - points[before + 1], x - points[before]) * 180) / Math.PI;
  const half = Math.max(width / 2 + 2.5, 5);
  const head = sign > 0 ? `M 0 ${-half} L 10 0 L 0 ${half} z` : "M 0 -7 h 4 v 14 h -4 z";
  const stroke = element("path", { d, class: "line", "stroke-width": width, "stroke-dasharray": DASHES[line] });
  const middle = links.length > 1 && stroke.getPointAtLength(stroke.getTotalLength() / 2);
  return [
    element("path", { d, class: "target" }),
    stroke,
    line !== "tie" && element("path", { d: head, class: "head", transform: `translate(${x} ${y}) rotate(${turn})` }),
    middle && [element("circle", { cx: middle.x, cy: middle.y, r: 9 }), element("text", { x: middle.x, y: middle.y + 4 }, links.length - 1)],
  ];
}

// Neighbours are joined straight. Any other arrow goes round by the gutter, the wider the farther.
function columnPath(from, to, arrow, twins) {
  const head = arrow.line === "tie" ? 0 : COLUMN.head;
  const way = Math.sign(to.offsetTop - from.offsetTop);
  if (from.nextSibling === to || to.nextSibling === from) {
    const x = from.offsetLeft + from.offsetWidth / 2 - 30 * way * twins;
    const [start, end] = [from.offsetTop + (way > 0) * from.offsetHeight, to.offsetTop + (way < 0) * to.offsetHeight - way * head];
    if (arrow.links.length < 2) return [x, start, x, start, x, end, x, end];
  }
  const start = from.offsetTop + from.offsetHeight / 2 + 8 * (way || -1);
  const end = to.offsetTop + to.offsetHeight / 2 - 8 * (way || -1);
  const reach = COLUMN.gutter - Math.min(30 + Math.abs(end - start) / 16, 54);
  return [COLUMN.gutter, start, reach, start, reach, end, COLUMN.gutter - head, end];
}

// `things` describes what the boxes stand for. `onBox` is given its place, and `onArrow` the arrow.
function picture(drawing, things, onBox, onArrow) {
  const [width, height] = drawing.size;
  const frames = drawing.boxes.toSorted((a, b) => a[1] - b[1] || a[2] - b[2]);
  const choosing = (act) => (event) => {
    for (const each of document.querySelectorAll(".picture .chosen")) each.classList.remove("chosen");
    event.currentTarget.classList.add("chosen");
    act();
  };
  const boxes = new Map(frames.map(([at]) => [at, boxButton(things[at], choosing(() => onBox(at)))]));
  const arrows = drawing.arrows.map(([from, to, sign, line, width, links, points]) => {
    const [arrow, relation] = [{ from, to, sign, line, width, links, points }, sign > 0 ? "ENABLES" : "BLOCKS"];
    const shape = element("g", { class: line === "tie" ? "tie" : `link ${relation}`, color: line === "tie" ? "#666" : report.inks[sign] });
    if (line !== "tie") shape.onclick = choosing(() => onArrow(arrow));
    if (links.length) {
      const label = `${things[from].name} ${relation} ${things[to].name}`;
      for (const pair of [["tabindex", 0], ["role", "button"], ["aria-label", label]]) shape.setAttribute(...pair);
      shape.onkeydown = (event) => {
        if (!["Enter", " "].includes(event.key)) return;
        event.preventDefault();
        shape.onclick(event);
      };
    }
    return Object.assign(arrow, { shape });
  });
  const sheet = element("div", { class: "sheet" }, [...boxes.values()], element("svg", {}, arrows.map((arrow) => arrow.shape)));
  const frame = element("div", { class: "picture" }, sheet);

  let room;
  function arrange() {
    if (!frame.clientWidth || room === (room = frame.clientWidth)) return;
    const isColumn = room < LEAST_SCALE * Math.min(width, 1000);
    sheet.classList.toggle("column", isColumn);
    sheet.style.cssText = isColumn ? "" : `width: ${width}px; height: ${height}px; zoom: ${Math.max(Math.min(room / width, 1), LEAST_SCALE)}`;
    for (const [at, ...sizes] of frames)
      ["left", "top", "width", "height"].forEach((name, n) => (boxes.get(at).style[name] = isColumn ? "" : `${sizes[n]}px`));
    const paths = arrows.map((arrow) => {
      const hasTwin = arrows.some((other) => other.from === arrow.to && other.to === arrow.from);
      return isColumn ? columnPath(boxes.get(arrow.from), boxes.get(arrow.to), arrow, hasTwin) : arrow.points;
    });
    arrows.forEach((arrow, n) => fill(arrow.shape, arrowShapes(arrow, paths[n])));
  }
  // Arranging changes the frame's height, which an observer must not do in its own turn.
  new ResizeObserver(() => requestAnimationFrame(arrange)).observe(frame);
  queueMicrotask(arrange);
  return frame;
}

function legend(...drawings) {
  const has = (test) => drawings.some((drawing) => drawing.arrows.some(test));
  return [
    has((arrow) => arrow[3] !== "tie") && " An arrow enables, and a line that ends in a bar blocks.",
    has((arrow) => arrow[3] === "unreal") && " Dashed: proposed, ruled out or without effect.",
    has((arrow) => arrow[3] === "tie") && " Dotted: it has this role, but no link was found.",
    has((arrow) => arrow[5].length > 1) && " A number counts the steps between.",
  ];
}
