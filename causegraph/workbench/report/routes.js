// The way between the library and its documents: #NUMBER, or #NUMBER/ID to start at a link or a node.
let libraryPlace = { page: 0, drawer: 0, focus: null };

function route() {
  const [at, wanted] = location.hash.slice(1).split("/");
  const story = report.documents[report.library ? at : 0];
  const [library, main] = ["library", "document"].map((id) => document.getElementById(id));
  if (!library.hidden) libraryPlace = { page: scrollY, drawer: drawer.scrollTop, focus: document.activeElement };
  [library.hidden, main.hidden] = [Boolean(story), !story];
  if (library.hidden) {
    if (story.story) showDocument(main, story, decodeURIComponent(wanted ?? ""));
    else showText(main, story);
    if (report.library) main.querySelector("h1").focus();
    return scrollTo(0, 0);
  }
  if (!library.firstChild) showLibrary(library, report.library);
  libraryPlace.focus?.focus({ preventScroll: true });
  drawer.scrollTop = libraryPlace.drawer;
  scrollTo(0, libraryPlace.page);
}

history.scrollRestoration = "manual";
addEventListener("hashchange", route);
route();
