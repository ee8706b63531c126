// The library's page.
const PALETTE = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#666666", "#b8ad00"];

const withArrows = (motif) => motif.replaceAll("<-ENABLES-", "←").replaceAll("-ENABLES->", "→");

function clusterMap({ clusters, points }) {
  const xy = (x, y) => ({ x: `${4 + 92 * x}%`, y: `${6 + 90 * y}%` });
  const dots = points.map(([at, cluster, ...place]) => {
    const [story, { x, y }] = [report.documents[at], xy(...place)];
    const onclick = () => openCases(clusters[cluster].name, [{ document: at }]);
    return element("circle", { cx: x, cy: y, r: points.length > 200 ? 4 : 7, fill: PALETTE[cluster % PALETTE.length], onclick }, element("title", {}, story.title ?? story.id));
  });
  const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
  const numbers = clusters.map((_, cluster) => {
    const own = points.filter((point) => point[1] === cluster);
    return own.length > 0 && element("text", { ...xy(...[2, 3].map((axis) => median(own.map((point) => point[axis])))), dy: -8 }, cluster + 1);
  });
  return element("svg", { class: "map", role: "img", "aria-label": "A map of the clusters, which are listed beside it" }, dots, numbers);
}

function documentList() {
  const box = element("input", { type: "search", placeholder: "Search titles and text", "aria-label": "Search the documents" });
  const [status, list] = [element("p", { class: "note", role: "status" }), element("div", {})];
  const every = report.documents.map((_, at) => at);
  const absent = report.documents.filter((story) => !("text" in story)).length;
  box.oninput = () => {
    const words = box.value.trim().toLowerCase();
    const has = ({ id, title, text }) => [id, title, text].some((part) => part?.toLowerCase().includes(words));
    const found = every.filter((at) => has(report.documents[at]));
    fill(status, found.length ? `${counted(found.length, "document")}.` : `No document has “${box.value.trim()}”.`,
      absent > 0 && ` To keep this file small, it has only the names of ${number(absent)} documents, so their text is not searched.`);
    fill(list, inParts(found, (at) => caseLines({ document: at }), 50));
  };
  box.oninput();
  return [box, status, list];
}

function showLibrary(main, library) {
  const { events, causes, schemas, motifs, clusters } = library;
  const total = report.documents.length;
  const everything = () => openCases("All the documents", report.documents.map((_, at) => ({ document: at })));
  fill(main,
    element("h1", {}, report.title),
    note(element("button", { onclick: everything }, counted(total, "document")), ` ${library.scope} Every number opens its cases.`),
    events.length > 0 && [element("h2", {}, events.length > 1 ? "The commonest events" : `Why: ${events[0].name}`), bowTies(events)],
    element("h2", {}, "Top causes"),
    note("Of each document's own outcome. ", causes.remarks.join(" ")),
    barsOf(causes),
    element("h2", {}, "Schemas"),
    note(library.matchesAreStored
      ? "These are the stored matches. A document may follow several schemas."
      : "No match is stored yet, so these were worked out for this page. The library has the same counts after “causegraph match --all”.",
      library.otherSchemas > 0 && ` ${library.otherSchemas} more have fewer documents; “causegraph schemas” lists them.`),
    schemas.length ? bowTies(schemas) : note("No schema fits any document."),
    element("h2", {}, "Motifs"),
    note("Patterns of kinds that lead up to the harm. Lift is how much more often one occurs than it would by chance."),
    motifs.length ? bars(motifs.map((motif) => ({ ...withCases(motif), name: withArrows(motif.name), remark: `(lift ${motif.lift})` }))) : note("No pattern recurs."),
    element("h2", {}, "Clusters"),
    note("Like stories lie near each other.", library.points.length < total && ` The map has a sample of ${number(library.points.length)}.`),
    element("div", { class: "bow-tie" }, clusterMap(library),
      bars(clusters.map(({ name, members }, at) => ({ name: `${at + 1}. ${name}`, cases: members.map((document) => ({ document })) })))),
    element("h2", {}, "Documents"),
    documentList(),
    credit(),
    drawer);
}
