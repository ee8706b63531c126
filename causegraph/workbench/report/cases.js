// The cases behind a number, in a drawer at the side of the library's page.
function casesOf(list) {
  const { lists, tellings, quotes } = report.library;
  return lists[list].map((code) => {
    if (code < 0) return { document: -1 - code, isCut: true };
    const [document, words, quote, place, page] = tellings[code];
    return { document, words, quote: quotes[quote], place, page };
  });
}

function within(cases, [first, last]) {
  return cases.filter((each) => {
    const date = report.documents[each.document].date?.slice(0, first.length);
    return first <= date && date <= last;
  });
}

const periodName = ([first, last]) => (first === last ? first : `${first} to ${last}`);

function documentLink(at, place) {
  const story = report.documents[at];
  const name = story.title ?? story.id;
  return story.story || story.text ? element("a", { href: `#${at}${place ? `/${encodeURIComponent(place)}` : ""}` }, name) : name;
}

function caseLines({ document: at, words, quote, place, page }) {
  const story = report.documents[at];
  const facts = [story.title && story.id, story.date, page && `p. ${page}`].filter(Boolean);
  return [documentLink(at, place), element("span", { class: "note" }, facts.map((fact) => ` · ${fact}`)),
    (words || quote) && element("blockquote", {}, words && element("b", {}, words), quote && element("div", {}, quote))];
}

const drawer = element("aside", { class: "drawer", role: "dialog", "aria-labelledby": "drawer-title", hidden: "" });

// `periods` each get a button that narrows the list.
function openCases(title, cases, periods = []) {
  const opener = drawer.contains(document.activeElement) ? null : document.activeElement;
  const close = () => ((drawer.hidden = true), opener?.focus({ preventScroll: true }));
  const [heading, body] = [element("h2", { id: "drawer-title", tabindex: -1 }, title), element("div", {})];
  const buttons = [["All", cases], ...periods.map((period) => [periodName(period), within(cases, period)])].map(([name, own]) => {
    const onclick = ({ currentTarget }) => {
      for (const each of buttons) each.setAttribute("aria-pressed", each === currentTarget);
      const [cut, absent] = [own.filter((each) => each.isCut), own.filter((each) => !("text" in report.documents[each.document]))];
      const lacks = [cut.length && `the quote of ${number(cut.length)}`, absent.length && `the whole text of ${number(absent.length)}`].filter(Boolean);
      fill(body,
        own.length === 0 && note("There is no case in this period."),
        lacks.length > 0 && note(`To keep this file small, it lacks ${lacks.join(" and ")} of these. “causegraph report ID” shows any one.`),
        inParts(own, caseLines));
    };
    return element("button", { onclick }, `${name}: ${number(own.length)}`);
  });
  fill(drawer, element("header", {}, heading, element("button", { onclick: close }, "Close")), element("div", { class: "tabs" }, buttons), body);
  buttons[0].click();
  drawer.onkeydown = (event) => void (event.key === "Escape" && close());
  drawer.hidden = false;
  drawer.scrollTop = 0;
  heading.focus({ preventScroll: true });
}
