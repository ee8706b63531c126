// Bars, trends and bow-ties. Every number is a button that opens its cases.
// Each row has a `name` and `cases`, and may have a `part`, a `level` and a `remark`.
function bars(rows, all = [], periods = []) {
  const totals = periods.map((period) => within(all, period).length);
  const isThin = totals.map((total) => total < Math.min(report.fewCases, Math.max(...totals)));
  const counts = rows.map((row) => periods.map((period) => within(row.cases, period).length));
  const shares = counts.map((own) => own.map((count, n) => Math.min(count / (totals[n] || 1), 1)));
  const [most, highest] = [Math.max(...rows.map((row) => row.cases.length)), Math.max(0.01, ...shares.flatMap((own) => own.filter((_, n) => !isThin[n])))];
  const header = periods.length > 0 && element("div", { class: "count note" }, element("span", {}), element("span", {}, "cases"),
    element("span", { class: "axis" }, element("span", {}, periods[0][0]), element("span", {}, periods.at(-1)[1])));
  const lines = rows.map((row, at) => {
    const ink = report.looks[row.part ?? "aftermath"].ink;
    const columns = periods.map((period, n) => element("span", { title: `${periodName(period)}: ${counts[at][n]} of ${totals[n]}`, class: totals[n] ? "" : "void" },
      element("span", { style: `height: ${100 * Math.min(shares[at][n] / highest, 1)}%; background: ${ink}; opacity: ${isThin[n] ? 0.3 : 1}` })));
    return element("button", { class: "count", onclick: () => openCases(row.name, row.cases, periods) },
      element("span", { style: `padding-left: ${Math.min(row.level ?? 0, 3)}em` }, row.name,
        row.remark && element("span", { class: "note" }, ` ${row.remark}`),
        element("span", { class: "bar", style: `width: ${(100 * row.cases.length) / most}%; background: ${ink}` })),
      element("b", {}, number(row.cases.length)),
      periods.length > 0 && element("span", { class: "trend" }, columns));
  });
  return element("div", { class: `bars${periods.length ? " dated" : ""}` }, header, lines,
    periods.length > 0 && note(`The columns show a row's share of each period's cases, from 0 to ${Math.round(100 * highest)}%.`,
      totals.some((total, n) => total && isThin[n]) && " A pale one stands on very few cases."));
}

const withCases = (row) => ({ ...row, cases: casesOf(row.cases) });

function barsOf(summary) {
  if (!summary.bars.length) return note("No cause was found.");
  const rows = summary.bars.map((row) => ({ ...withCases(row), remark: row.part === "omission" && "(omission)" }));
  return [bars(rows, casesOf(summary.cases), summary.periods), summary.periods.length === 0 && note("Too few of the cases have dates to show a trend.")];
}

function bowTie(summary) {
  const things = [...summary.spokes, { ...summary, part: "centre" }].map(withCases);
  for (const each of things) each.count = each.part === "centre" ? counted(each.cases.length, "case") : number(each.cases.length);
  const open = (at) => openCases(things[at].name, things[at].cases, summary.periods);
  return element("div", { class: "bow-tie" },
    element("div", {},
      picture(summary.drawing, things, open, (arrow) => open(Math.min(arrow.from, arrow.to))),
      note(summary.remarks.join(" "), legend(summary.drawing), summary.spokes.length > 0 && " The thicker a line, the more cases.")),
    element("div", {}, element("h3", {}, summary.title), barsOf(summary)));
}

// One of several bow-ties at a time, with a button for each.
function bowTies(summaries) {
  const shown = element("div", {});
  const buttons = summaries.map((summary) => {
    const onclick = ({ currentTarget }) => {
      for (const each of buttons) each.setAttribute("aria-pressed", each === currentTarget);
      fill(shown, bowTie(summary));
    };
    return element("button", { onclick }, `${summary.name}: ${number(report.library.lists[summary.cases].length)}`);
  });
  buttons[0].click();
  return [buttons.length > 1 && element("div", { class: "tabs" }, buttons), shown];
}
