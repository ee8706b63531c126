// The library's page, and the way between it and its documents: #NUMBER, or #NUMBER/LINK.
const PALETTE = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#666666", "#b8ad00"];
const MOST_LISTED = 50;
const places = new Map(report.documents.map((story, at) => [story.id, at]));

function documentLink(id, link) {
  if (!places.has(id)) return id;
  const href = `#${places.get(id)}${link ? `/${encodeURIComponent(link)}` : ""}`;
  return element("a", { href }, report.documents[places.get(id)].title ?? id);
}

const quoted = (quotes, ...source) => element("blockquote", {}, quotes.join(" … "), element("div", { class: "note" }, source));

// Each row is a name, a count, more about it, what opens under it, and how deep it is nested.
function ranking(rows, otherwise) {
  const most = Math.max(...rows.map((row) => row[1]));
  if (!rows.length) return note(otherwise);
  return rows.map(([name, count, more, inside, level = 0]) =>
    element("details", {},
      element("summary", {},
        element("span", { style: `padding-left: ${1.2 * level}em` }, name),
        element("div", { class: "bar", style: `width: ${(100 * count) / most}%` }),
        element("span", { class: "note" }, counted(count, "document"), more)),
      inside));
}

function factors(summary) {
  const events = Object.entries(summary.events).map(([name, count]) => `${name} (${count})`);
  return [
    element("h2", {}, summary.heading),
    note(`${counted(summary.matched, "document")}, ${summary.unanswered} of them with ${summary.lack}.`,
      summary.copies > 0 && ` ${summary.copies} more are copies, and count once.`,
      events.length > 0 && ` Taken as the question: ${summary.readings.join("; or ")}. As in: ${events.join(", ")}.`,
      ` In no row: ${summary.uncovered}.`),
    ranking(summary.factors.map((factor) => [
      [`${factor.outcome ? `${factor.outcome}: ` : factor.sign < 0 ? "worked against it: " : ""}${factor.name}`,
        factor.wordings.length > 1 && element("div", { class: "note" }, factor.wordings.join("; "))],
      factor.documents,
      factor.omission ? ", an omission" : "",
      factor.evidence.map((each) => quoted(each.quotes, `${each.chain.join(" → ")} · `, documentLink(each.document, each.link), onPages(each.pages))),
      factor.level,
    ]), "None was found."),
  ];
}

function clusterMap({ clusters, points }) {
  const xy = ([x, y]) => [60 + 880 * x, 30 + 540 * y];
  const dots = points.map(({ document: id, cluster, at }) => {
    const [cx, cy] = xy(at);
    const title = `${report.documents[places.get(id)]?.title ?? id ?? "A document"} (${clusters[cluster].name})`;
    const dot = element("circle", { cx, cy, r: points.length > 200 ? 4 : 8, fill: PALETTE[cluster % PALETTE.length], opacity: 0.75 }, element("title", {}, title));
    if (places.has(id)) Object.assign(dot, { onclick: () => (location.hash = places.get(id)) }).style.cursor = "pointer";
    return dot;
  });
  const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
  const numbers = clusters.map((cluster, number) => {
    const own = points.filter((point) => point.cluster === number);
    const [x, y] = xy([0, 1].map((axis) => median(own.map((point) => point.at[axis]))));
    return own.length > 0 && element("text", { x, y: y - 10 }, `${cluster.id} ${cluster.name.split(",")[0]}`);
  });
  return element("svg", { viewBox: "0 0 1000 600", role: "img", "aria-label": "A map of the clusters" }, dots, numbers);
}

function documentList(total) {
  const box = element("input", { type: "search", placeholder: "Search titles and text", "aria-label": "Search the documents" });
  const list = element("div", {});
  box.oninput = () => {
    const words = box.value.toLowerCase();
    const found = report.documents.filter((story) => `${story.id} ${story.title} ${story.text}`.toLowerCase().includes(words));
    list.replaceChildren(
      element("ul", {}, found.slice(0, MOST_LISTED).map((story) => element("li", {}, documentLink(story.id)))),
      found.length > MOST_LISTED ? note(`and ${found.length - MOST_LISTED} more`) : "");
  };
  box.oninput();
  const absent = total - report.documents.length;
  return [absent > 0 && note(`This file does not hold the text of ${counted(absent, "other document")}.`), box, list];
}

function showLibrary(main, library) {
  const listed = (ids) => element("ul", {}, ids.map((id) => element("li", {}, documentLink(id))));
  main.append(element("div", {},
    element("h1", {}, report.title),
    note(`${counted(library.documents, "document")}. ${library.scope} Open a row for its quotes.`),
    library.summaries.map(factors),
    element("h2", {}, "Motifs"),
    note("Patterns of kinds that lead up to the harm. Lift is how much more often one occurs than it would by chance."),
    ranking(library.motifs.map((motif) => [motif.motif, motif.support, `, lift ${motif.lift}`,
      motif.examples.map((each) => quoted(each.quotes, documentLink(each.document)))]), "No pattern recurs."),
    element("h2", {}, "Schemas"),
    note(library.matches_are_stored
      ? "These are the stored matches. A document may follow several schemas."
      : "No match is stored yet, so these were worked out for this page. The library has the same counts after “causegraph match --all”."),
    ranking(library.schemas.map((schema) => [schema.name, schema.size, "", listed(schema.members)]), "No schema fits any document."),
    element("h2", {}, "Clusters"),
    note("Like stories lie near each other. Click one to open it."),
    clusterMap(library),
    ranking(library.clusters.map((cluster) => [`${cluster.id} ${cluster.name}`, cluster.size, "", listed(cluster.members)]), ""),
    element("h2", {}, "Documents"),
    documentList(library.documents)));
}

function route(event) {
  const [number, link] = location.hash.slice(1).split("/");
  const story = report.documents[report.library ? number : 0];
  const [library, main] = ["library", "document"].map((id) => document.getElementById(id));
  if (event && !library.hidden) library.dataset.scroll = scrollY;
  [library.hidden, main.hidden] = [Boolean(story), !story];
  if (story) showDocument(main, story, decodeURIComponent(link ?? ""));
  else if (!library.firstChild) showLibrary(library, report.library);
  scrollTo(0, story ? 0 : (library.dataset.scroll ?? 0));
}

addEventListener("hashchange", route);
route();
