import json

import pytest
import torch

from causegraph.errors import InputError
from causegraph.evaluation import ilif_benchmark as benchmark
from causegraph.loader.corpora.article import Article
from causegraph.loader.corpora.eventstoryline import clean, read_eventstoryline
from causegraph.loader.corpora.maven import read_maven
from causegraph.loader.corpora.meci import read_meci

SENTENCES = [["http", "link"], ["Quake", "set", "off", "fires"], ["Tremor", "killed", "two"]]


@pytest.fixture
def corpus(tmp_path):
    """Twelve topics of two copies of one article, in EventStoryLine's layout."""
    words = [(number, word) for number, sentence in enumerate(SENTENCES) for word in sentence]
    tokens = "".join(
        f'<token t_id="{at}" sentence="{n}">{w}</token>' for at, (n, w) in enumerate(words, 1)
    )
    anchors = (map("<token_anchor t_id={!r}/>".format, ids) for ids in ("3", "45", *"678", ""))
    events = "".join(f"<ACTION_STATE>{''.join(each)}</ACTION_STATE>" for each in anchors)
    tables = "evaluation_format/full_corpus/v0.9"
    files = {
        "annotated_data/v0.9/{}/{}.xml.xml": f"<D>{tokens}<Markables>{events}</Markables></D>",
        tables + "/event_mentions_extended/{}/{}.tab": (
            "3\t6\tPRECONDITION\n8\t7\tFALLING_ACTION\n3\t7\tPRECONDITION\n4_5\t8\tnull\n"
        ),
        tables + "/coref_chain/{}/{}.tab": "3 7\t6\tPRECONDITION\n",
    }
    for topic in [*range(1, 11), 37, 41]:
        for number in (1, 2):
            for pattern, content in files.items():
                path = tmp_path / pattern.format(topic, f"{topic}_{number}")
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(content)
    return tmp_path


def test_eventstoryline_is_read_and_cleaned(corpus):
    article = read_eventstoryline(corpus)[0]
    assert article.text == "Quake set off fires Tremor killed two"
    assert article.span(1).of(article.text) == "set off"
    assert (article.links, article.undirected) == ({(0, 2), (3, 4), (0, 3)}, {(1, 4)})
    article.links |= {(2, 3), (4, 0)}
    clean(article)
    assert article.links == {(0, 2), (2, 3), (3, 4)}


@pytest.mark.parametrize("by_topic", [False, True])
def test_each_article_is_tested_once_by_a_model_that_never_saw_it(corpus, by_topic):
    splits = benchmark.eventstoryline_folds(corpus, by_topic)
    tested = [article.id for split in splits for article in split.test]
    assert len(tested) == len(set(tested)) == 20
    key = "topic" if by_topic else "id"
    for split in splits:
        assert {article.topic for article in split.development} == {"37", "41"}
        seen = {getattr(article, key) for article in split.train + split.development}
        assert not seen & {getattr(article, key) for article in split.test}


def test_a_reversed_link_is_a_false_positive_only_for_the_strict_scorer():
    article = Article.of("a", "", [["a", "b"], ["c"]])
    article.mentions, article.links = [[0], [1], [2]], {(0, 1), (1, 2)}
    p = torch.tensor([[0, 0.9, 0], [0, 0, 0.1], [0, 0.8, 0]])
    rows = benchmark.table(benchmark.count([(article, p)], 0.5), benchmark.PRESETS["laptop"])
    scores = {(row["measure"], row["sentences"]): (row["p"], row["r"]) for row in rows}
    assert [scores[m, "all"] for m in ("direction", "lenient", "existence")] == [
        (50, 50),
        (100, 50),
        (100, 100),
    ]
    assert (scores["direction", "within"], scores["direction", "across"]) == ((100, 100), (0, 0))


@pytest.mark.parametrize(
    ("preset", "variant"),
    [
        ("laptop", "full"),
        ("paper-eventstoryline", "existence"),
        ("paper-maven-ere", "no-direction"),
    ],
)
def test_a_fold_trains_once_and_is_then_read_back(
    corpus, tiny_base, cli, monkeypatch, preset, variant
):
    tiny = benchmark.PRESETS[preset].model_copy(
        update={"base": tiny_base, "head_rate": 1e-3, "adapted_layers": 1}
    )
    monkeypatch.setitem(benchmark.PRESETS, preset, tiny)
    command = ["evaluate", "eventstoryline", corpus, "--output", corpus / "runs", "--fold", 2]
    command += ["--preset", preset, "--variant", variant, "--epochs", 4, "--format", "json"]
    first, second = cli(*command), cli(*command)
    assert json.loads(first.stdout)[2]["f1"] > 70
    assert first.stdout == second.stdout
    assert "training" in first.stderr and "training" not in second.stderr


def test_folds_give_the_same_counts_together_as_apart(corpus, tiny_base):
    preset = benchmark.Preset(base=tiny_base, adapted_layers=1, epochs=2, head_rate=1e-3)
    one, two, *_ = benchmark.eventstoryline_folds(corpus, by_topic=False)
    together = benchmark.run({"1": one, "2": two}, preset, 0, corpus / "together")
    first = benchmark.run({"1": one}, preset, 0, corpus / "apart")
    second = benchmark.run({"2": two}, preset, 0, corpus / "apart")
    assert together == first + second
    assert together["direction all theirs"] == 16


def test_maven_ere_links_join_every_mention_of_their_events(tmp_path):
    def event(id, *places):
        return {
            "id": id,
            "type": "Attack",
            "mention": [{"sent_id": s, "offset": o} for s, o in places],
        }

    record = {
        "id": "m",
        "tokens": SENTENCES[1:],
        "events": [event("quake", (0, [0, 1]), (1, [0, 1])), event("killed", (1, [1, 2]))],
        "causal_relations": {"CAUSE": [["quake", "killed"]], "PRECONDITION": []},
    }
    path = tmp_path / "valid.jsonl"
    path.write_text(json.dumps(record))
    [article] = read_maven(path)
    assert (article.links, article.span(1).of(article.text)) == ({(0, 2), (1, 2)}, "Tremor")
    path.write_text(json.dumps({"id": "m", "tokens": SENTENCES}))
    with pytest.raises(InputError, match="has no labels"):
        read_maven(path)


def test_meci_offsets_survive_the_joining_of_tokens(tmp_path):
    (tmp_path / "a.tsvx").write_text(
        "Text\tIt fell , hard .\tTwo died .\n"
        "Event\tT0\tfell\tEVENT\t3\nEvent\tT1\tdied\tEVENT\t21\n"
        "Relation\tT0\tT1\tCauseEffect\ttrue\nRelation\tT1\tT0\tEffectCause\ttrue\n"
    )
    [article] = read_meci(tmp_path)
    assert ([article.span(m).of(article.text) for m in (0, 1)], article.links) == (
        ["fell", "died"],
        {(0, 1)},
    )
