"""The `evaluate` commands that measure similarity, clustering, induction and matching."""

from pathlib import Path

import click

from causegraph.commands.options import (
    EXISTING_FILE,
    NEW_FILE,
    half_option,
    paths_argument,
    together,
)
from causegraph.commands.printing.output import format_option, notice, print_rows
from causegraph.errors import InputError
from causegraph.loader.files import read_records

_options = together(
    click.option(
        "--cache",
        type=NEW_FILE,
        help="A graph file that keeps the extracted graphs for the next run.",
    ),
    format_option,
)
_articles = click.argument("articles", type=EXISTING_FILE)


@click.command()
@_articles
@_options
def similar(articles: Path, cache: Path | None, format: str) -> None:
    """Score each method at finding MAVEN-ERE articles of the same kind, from raw text.

    \b
      causegraph evaluate similar maven-ere/test.jsonl
    """
    from causegraph.evaluation import retrieval, topics

    print_rows(retrieval.score_similar(topics.read_stories(articles, cache)), format)


@click.command()
@_articles
@_options
def clusters(articles: Path, cache: Path | None, format: str) -> None:
    """Score each method at clustering the six largest kinds of MAVEN-ERE article.

    \b
      causegraph evaluate clusters maven-ere/test.jsonl
    """
    from causegraph.evaluation import retrieval, topics

    print_rows(retrieval.score_clusters(topics.read_stories(articles, cache)), format)


@click.command()
@click.argument("train", type=EXISTING_FILE)
@click.argument("test", type=EXISTING_FILE)
@_options
def induction(train: Path, test: Path, cache: Path | None, format: str) -> None:
    """Induce a schema for each kind of training article, and match the test articles to them.

    \b
      causegraph evaluate induction maven-ere/train.jsonl maven-ere/test.jsonl
    """
    from causegraph.evaluation import retrieval, topics

    stories = topics.read_stories(train, cache), topics.read_stories(test, cache)
    print_rows(retrieval.score_induction(*stories), format)


@click.command()
@_articles
@paths_argument
@_options
def schemas(articles: Path, paths: list[str], cache: Path | None, format: str) -> None:
    """Match MAVEN-ERE articles with Torquestra and RESIN-11, as the schema paper's Table 6 does.

    \b
      causegraph evaluate schemas maven-ere/test.jsonl torquestra.json resin11-schema-library.json
    """
    from causegraph.evaluation import retrieval, topics

    records = list(read_records(paths))
    stories = topics.read_stories(articles, cache)
    print_rows(retrieval.score_schema_retrieval(stories, records), format)


@click.command()
@click.argument("cases", type=EXISTING_FILE)
@format_option
def retellings(cases: Path, format: str) -> None:
    """Count the stories whose retelling outranks their own words with other links.

    \b
      causegraph evaluate retellings labels/retellings.txt
    """
    from causegraph.evaluation.retellings import score_retellings

    print_rows(score_retellings(cases.read_text("utf-8-sig", errors="replace")), format)


@click.command()
@click.argument("news", type=EXISTING_FILE)
@click.argument("labels", type=EXISTING_FILE)
@click.option("--coded", type=EXISTING_FILE, help="Also fit on this file's development half.")
@click.option("--articles", type=EXISTING_FILE, help="Also fit on these MAVEN-ERE articles.")
@_options
def matching(
    news: Path,
    labels: Path,
    coded: Path | None,
    articles: Path | None,
    cache: Path | None,
    format: str,
) -> None:
    """Fit the score of `match` on labelled news and the starter schemas, and cross-validate it.

    \b
      causegraph evaluate matching wikinews_2019.csv labels/wikinews-schemas.jsonl
    """
    from causegraph.evaluation import matching, topics
    from causegraph.evaluation.bench import Bench
    from causegraph.evaluation.coded import read_coded

    bench, (documents, labelled) = Bench(), matching.read_news(news, labels)
    trials = list(matching.starter_trials(bench, topics.extracted(documents, cache), labelled))
    if coded:
        documents, codes = read_coded(coded, "development")
        trials += matching.induced_trials(bench, "coded", topics.extracted(documents, cache), codes)
    if articles:
        stories = topics.read_stories(articles, cache)
        trials += matching.induced_trials(bench, "articles", stories.graphs, stories.groups())
    print_rows(matching.score_matching(trials), format)
    notice(f"Fitted on them all: {matching.fitted_weights(trials)}")


@click.command("bow-ties")
@click.argument("coded", type=EXISTING_FILE)
@click.option("--code", "wanted", multiple=True, help="Induce a schema for it. [default: each]")
@half_option
@_options
def bow_ties(coded: Path, wanted: list[str], half: str, cache: Path | None, format: str) -> None:
    """Induce schemas from half of some coded documents; score `match` and `predict` on the rest.

    \b
      causegraph evaluate bow-ties osha.jsonl --code fall --code "electric shock"
    """
    from causegraph.evaluation import bow_ties, topics
    from causegraph.evaluation.bench import Bench
    from causegraph.evaluation.coded import read_coded

    bench, (documents, codes) = Bench(), read_coded(coded, half)
    for unknown in set(wanted) - codes.keys():
        raise InputError(f"No document has the code {unknown}. Choose from: {', '.join(codes)}.")
    halves = bow_ties.split(bench, topics.extracted(documents, cache), half)
    rows = bow_ties.score_held_out_matches(bench, *halves, {c: codes[c] for c in wanted or codes})
    print_rows(rows + bow_ties.score_predictions(bench, *halves), format)


EVALUATIONS = [similar, clusters, induction, schemas, retellings, matching, bow_ties]
