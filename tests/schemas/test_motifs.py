import json
import random
from itertools import permutations

import numpy as np
import pytest
from stories import site_stories, story, told

from causegraph import Filter
from causegraph.errors import InputError
from causegraph.records.kinds import EVENT
from causegraph.records.schema_results import SHAPES
from causegraph.records.story import Story
from causegraph.schemas.motifs import mine
from causegraph.schemas.wiring import Wiring

NOISE = [f"{letter}1 -ENABLES-> {letter.upper()}2" for letter in "defghijklmno"]


def typed(id, *chains):
    """Each node's name is its type."""
    graph = told(id, *chains)
    for node in graph.nodes:
        node.type = node.label
    return graph


def mined(chains, shapes):
    """A node's label is the first letter of its name."""
    stories = [Story.of(told("g", chain), np.zeros(0, EVENT)) for chain in chains]
    wiring = Wiring([(each, each.links) for each in stories])
    names, labels = np.unique([key[0] for _, key in wiring.keys], return_inverse=True)
    return list(mine(wiring, labels, names.tolist(), np.arange(len(names)), shapes))


@pytest.mark.parametrize(
    ("shape", "one", "other"),
    [
        ("chain", "a -ENABLES-> b -BLOCKS-> c", "c <-BLOCKS- b <-ENABLES- a"),
        ("blocked-blocker", "a -BLOCKS-> b -BLOCKS-> c", "c <-BLOCKS- b <-BLOCKS- a"),
        ("fork", "a <-ENABLES- b -ENABLES-> c", "c <-ENABLES- b -ENABLES-> a"),
        ("collider", "a -ENABLES-> b <-BLOCKS- c", "c -BLOCKS-> b <-ENABLES- a"),
        ("loop", "a -ENABLES-> b -BLOCKS-> a", "b -BLOCKS-> a -ENABLES-> b"),
        (
            "loop",
            "a -ENABLES-> b -ENABLES-> c -ENABLES-> a",
            "c -ENABLES-> a -ENABLES-> b -ENABLES-> c",
        ),
    ],
)
def test_a_motif_is_one_however_it_is_written(shape, one, other):
    [found] = mined([one, other] * 2 + NOISE, [shape])
    assert (found.motif, found.shape, found.support) == (one, shape, 4)


def test_a_planted_motif_is_kept_and_chance_ones_are_not():
    chance = random.Random(0)
    chains = [
        " -ENABLES-> ".join(f"{chance.choice('abcdefghijkl')}{n}" for n in range(3))
        for _ in range(400)
    ]
    assert mined(chains, SHAPES) == []
    planted = mined(chains + ["p -ENABLES-> q"] * 6, SHAPES)
    best = max(planted, key=lambda each: each.lift)
    assert (best.motif, best.support) == ("p -ENABLES-> q", 6) and len(planted) <= 2


def test_motifs_are_of_kinds_and_upstream_of_the_harm(library):
    library.import_graphs(site_stories())
    found = {motif.motif: motif for motif in library.motifs()}
    chain = found["slippery surface -ENABLES-> slip -ENABLES-> a person fell"]
    assert (
        chain.support == 4
        and chain.examples[0].quotes[0] == "the tiles were greasy enables he slipped."
    )
    assert not any("hospital" in motif or "bone" in motif for motif in found)
    assert any("hospital" in motif.motif for motif in library.motifs(aftermath=True))
    assert library.motifs("no fall protection -> a worker fell")[0].support == 4
    assert library.motifs("no-fall-protection -> *", only=Filter(since="2024"))[0].support == 1
    assert library.motifs("* -> a worker fell", about="electrocutions") == []
    assert "the tiles were greasy -ENABLES-> slipped" in [
        m.motif for m in library.motifs(by="name")
    ]


def test_motifs_over_types_and_a_search_for_ones_own(library, cli):
    ends = "Traveling", "Traveling", "Traveling", "Traveling", "Attack"
    library.import_graphs(
        [typed(str(n), f"Protest -ENABLES-> Arrest -BLOCKS-> {end}") for n, end in enumerate(ends)]
        + [typed("other", "Protest -BLOCKS-> Arrest -BLOCKS-> Attack")]
    )
    [motif] = library.motifs(by="type", shapes=["chain"])
    assert (motif.motif, motif.support) == ("Protest -ENABLES-> Arrest -BLOCKS-> Traveling", 4)
    assert motif.examples[0].quotes == ["Protest enables Arrest.", "Arrest blocks Traveling."]
    pattern = "Protest -ENABLES-> Arrest -BLOCKS-> *"
    result = cli("motifs", pattern, "--by", "type", "--format", "json")
    assert [(row["motif"].split()[-1], row["support"]) for row in json.loads(result.stdout)] == [
        ("*", 5),
        ("Traveling", 4),
    ]
    assert library.motifs("Violence <-BLOCKS- *")[0].support == 2
    assert library.motifs("Arrest -ENABLES-> Protest") == []
    with pytest.raises(InputError, match="not a chain"):
        library.motifs("Protest")


def test_a_pattern_with_too_many_paths_is_refused(library):
    pairs = permutations([f"event {n}" for n in range(25)], 2)
    library.import_graphs(story("dense", *((a, "ENABLES", b, 0.9) for a, b in pairs)))
    assert library.motifs("* -> * -> *")[0].support == 1
    with pytest.raises(InputError, match="shorter pattern"):
        library.motifs("* -> * -> * -> * -> *")
