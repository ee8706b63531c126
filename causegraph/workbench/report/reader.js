// A document's text, at the foot of the window, beside what was last chosen in a picture.
const covers = (spans, at) => spans.some(([start, end]) => start <= at && at < end);
const overlaps = ([start, end], [first, last]) => start < last && first < end;

// Offsets count code points, so `letters` is an array and not a string.
function marked(letters, [first, last], quotes, ends) {
  const cuts = [...new Set([first, last, ...quotes.flat(), ...ends.flat()])].filter((at) => first <= at && at <= last).sort((a, b) => a - b);
  return cuts.slice(1).map((end, n) => {
    const words = letters.slice(cuts[n], end).join("");
    if (covers(ends, cuts[n])) return element("mark", { class: "end", "data-at": cuts[n] }, words);
    return covers(quotes, cuts[n]) ? element("mark", { "data-at": cuts[n] }, words) : words;
  });
}

class Reader {
  constructor(story) {
    this.story = story;
    this.letters = Array.from(story.text);
    this.text = element("div", { class: "text", tabindex: 0, role: "region", "aria-label": "The text" }, story.text || note("This document has no text."));
    this.chosen = element("div", { class: "choice", "aria-live": "polite" }, note("Choose a box or an arrow, and its quotes are marked in the text."));
    this.toggle = element("button", { class: "toggle", onclick: () => this.open(this.panes.hidden) });
    this.panes = element("div", { class: "panes" }, this.chosen, this.text);
    this.element = element("aside", { class: "reader" }, this.toggle, this.panes);
    this.open(innerWidth > 800);
  }

  open(isOpen) {
    this.panes.hidden = !isOpen;
    this.toggle.textContent = isOpen ? "Hide the text" : "Show the text";
    this.toggle.setAttribute("aria-expanded", isOpen);
  }

  // Only the text's own pane moves, and only if the words are out of sight.
  reveal(offset) {
    const mark = [...this.text.querySelectorAll("mark")].findLast((each) => each.dataset.at <= offset);
    const below = mark ? mark.offsetTop - this.text.scrollTop : 0;
    if (below < 0 || below + mark?.offsetHeight > this.text.clientHeight) this.text.scrollTop = mark.offsetTop - this.text.clientHeight / 4;
  }

  // The words around a mention, as far as the ends of its sentence.
  around([start, end]) {
    const isBreak = (at) => this.letters[at] === "\n" || (/[.!?]/.test(this.letters[at - 1]) && /\s/.test(this.letters[at]));
    let [first, last] = [start, end];
    while (first > 0 && first > start - 200 && !isBreak(first - 1)) first--;
    while (last < this.letters.length && last < end + 200 && !isBreak(last)) last++;
    return [first, last];
  }

  // `ends` has the mentions of each node. One that lies in no quote brings its own sentence.
  show(heading, given, ends, ...more) {
    const quotes = [...new Map(given.map((span) => [`${span}`, span])).values()];
    for (const own of ends) if (own.length && !own.some((span) => quotes.some((quote) => overlaps(span, quote)))) quotes.push(this.around(own[0]));
    const mentions = ends.flat().filter((span) => !given.length || quotes.some((quote) => overlaps(span, quote)));
    const quoted = (quote) => {
      const page = this.story.pages.findLastIndex((start) => start <= quote[0]) + 1;
      const words = marked(this.letters, quote, [], mentions).map((part) => (part.tagName ? element("b", {}, part.textContent) : part));
      return element("button", { class: "quote", title: "Find it in the text", onclick: () => this.reveal(quote[0]) }, words, page > 0 && ` (p. ${page})`);
    };
    this.open(true);
    fill(this.chosen, heading, quotes.map(quoted), more).scrollTop = 0;
    if (!this.letters.length) return;
    const place = this.text.scrollTop;
    fill(this.text, marked(this.letters, [0, this.letters.length], quotes, mentions)).scrollTop = place;
    if (quotes.length) this.reveal(quotes[0][0]);
  }
}
