"""Small graphs for tests."""

import re
from itertools import pairwise, product

from causegraph import Edge, Graph, Mention, Node, Span
from causegraph.records.arrows import parse_chain, relation_of


def story(id, *links, participants=(), **fields):
    """A graph with a sentence for each (cause, relation, effect, confidence, other fields)."""
    text, nodes, edges = "", {}, []
    for cause, relation, effect, confidence, *more in links:
        start = len(text)
        text += f"{cause} {relation.lower()} {effect}. "
        for name, at in ((cause, start), (effect, len(text) - len(effect) - 2)):
            kind = "participant" if name in participants else "event"
            node = nodes.setdefault(name, Node(id=name, kind=kind, label=name))
            phrase = Span(start=at, end=at + len(name))
            trigger = phrase.end - len(name.split()[-1])
            node.mentions.append(Mention(start=trigger, end=phrase.end, phrase=phrase))
        edges.append(
            Edge(
                source=cause,
                target=effect,
                relation=relation,
                confidence=confidence,
                evidence=[Span(start=start, end=len(text) - 1)],
                **(more[0] if more else {}),
            )
        )
    return Graph(id=id, text=text, nodes=list(nodes.values()), edges=edges, **fields)


def told(id, *chains, **fields):
    """A graph from chains of arrows."""
    links = [
        (terms[cause], relation_of(sign), terms[effect], 0.9)
        for terms, arrows in map(parse_chain, chains)
        for cause, effect, sign in arrows
    ]
    return story(id, *links, **fields)


def floods():
    return [
        told("f1", "heavy rain -ENABLES-> the levee broke -ENABLES-> the town flooded"),
        told("f2", "torrential rain -ENABLES-> a levee broke -ENABLES-> the village flooded"),
        told("f3", "days of rain -ENABLES-> the old levee broke -ENABLES-> the city was flooded"),
    ]


def outages():
    return [
        told("o1", "the disk filled up -ENABLES-> the database crashed -BLOCKS-> logins"),
        told("o2", "a full disk -ENABLES-> our database crashed -BLOCKS-> user logins"),
    ]


def flood():
    return story(
        "flood",
        ("heavy rain", "ENABLES", "the levee broke", 0.9),
        ("the levee broke", "ENABLES", "the town flooded", 0.8),
        ("budget cuts", "BLOCKS", "dike maintenance", 0.7),
        ("dike maintenance", "BLOCKS", "the levee broke", 0.6),
        ("the town flooded", "BLOCKS", "the harvest", 0.9),
        ("sandbagging", "BLOCKS", "the town flooded", 0.9, {"subrelation": "WITHOUT_EFFECT"}),
        ("a second pump", "BLOCKS", "the town flooded", 0.5, {"modality": "hypothetical"}),
        ("the town flooded", "ENABLES", "opening the sluices", 0.7),
        ("opening the sluices", "BLOCKS", "the town flooded", 0.7, {"subrelation": "ENDS"}),
        title="Spring flood",
    )


def node_count(library):
    return library.query("MATCH (n) RETURN count(n) AS n")[0]["n"]


RESIN = {
    "baking, Making bread.": {
        "nodes": ["Knead. The dough is worked.", "Bake."],
        "edges": [["Making bread.", "Bake."], ["Knead. The dough is worked.", "Bake."]],
    }
}
PAIRS = product(["hard frost", "long drought"], ["ENABLES", "BLOCKS"], ["crop loss", "price rise"])
GRAPHS = [story(f"g{number}", (*link, 1)) for number, link in enumerate(PAIRS)]

_MARKED = re.compile(r"\[(.+?)\]\{(\w+)\}")


def accident(id, marked, **fields):
    """A graph from prose in which each event is marked `[its *name]{its role}`.

    Each leads to the next. With no star, its trigger is its first past tense, or its last word.
    """
    text, nodes, done = "", [], 0
    for found in _MARKED.finditer(marked):
        text += marked[done : found.start()]
        word = re.search(r"(?<=\*)\w+", found[1]) or re.search(r"\w+ed\b|fell|\w+$", found[1])
        name, start = found[1].replace("*", ""), len(text) + word.start() - ("*" in found[1])
        phrase = Span(start=len(text), end=len(text) + len(name))
        mention = Mention(start=start, end=start + len(word[0]), phrase=phrase)
        key = f"n{len(nodes) + 1}"
        nodes.append(Node(id=key, kind="event", label=name, role=found[2], mentions=[mention]))
        text, done = text + name, found.end()
    text += marked[done:]
    whole = [Span(start=0, end=len(text))]
    edges = [
        Edge(source=a.id, target=b.id, relation="ENABLES", confidence=0.9, evidence=whole)
        for a, b in pairwise(nodes)
    ]
    return Graph(id=id, text=text, nodes=nodes, edges=edges, **fields)


def accidents():
    north, south = ({"metadata": {"site": site}} for site in ("north", "south"))
    return [
        accident(
            "roof",
            "[The tiles were icy]{cause}. [The roofer fell from the eaves]{outcome}.",
            date="2021-03-01",
            **north,
        ),
        accident(
            "ladder",
            "[The floor was wet]{cause}, so [the ladder *slid out]{step} "
            "and [the painter fell six feet]{outcome}.",
            date="2021-07-09",
            **south,
        ),
        accident(
            "scaffold",
            "[The mason had not *clipped on his lanyard]{cause} "
            "when [he fell from the scaffold]{outcome}.",
            date="2022-01-05",
            **north,
        ),
        accident(
            "beam",
            "[He was not *wearing a harness]{cause}, and [plunged 20 feet from a beam]{outcome}.",
            date="2022-11-30",
            **south,
        ),
        accident(
            "unlinked", "On Friday an apprentice fell to the ground and was taken to hospital."
        ),
        accident("talk", "The crew attended a talk on fall protection."),
        accident(
            "line",
            "[The boom touched an overhead power line]{cause}, "
            "and [the rigger was electrocuted]{outcome}.",
        ),
        accident(
            "panel",
            "[The panel had not been locked out]{cause}, "
            "so [the fitter got an electric shock]{outcome}.",
        ),
        accident(
            "forklift",
            "[The driver took the corner too fast]{cause} and [the forklift tipped over]{outcome}.",
        ),
        accident(
            "tractor", "[The slope was steep]{cause}, and [the tractor rolled over]{outcome}."
        ),
        accident("pallet", "[A strap snapped]{cause} and [a pallet fell from the rack]{outcome}."),
    ]


def with_roles(graph, outcome):
    """What leads to the `outcome` is a cause, and all else is aftermath."""
    causes = {outcome}
    for _ in graph.edges:
        causes |= {edge.source for edge in graph.edges if edge.target in causes}
    for node in graph.nodes:
        node.role = (
            "outcome" if node.id == outcome else "cause" if node.id in causes else "aftermath"
        )
    return graph


def site_story(id, outcome, *causes, date=None):
    """Each cause may be a chain. They all end alike, in hospital."""
    chains = [f"{cause} -ENABLES-> {outcome}" for cause in causes]
    ending = f"{outcome} -ENABLES-> he fractured his leg -ENABLES-> he was taken to hospital"
    graph = with_roles(told(id, *chains, ending, date=date), outcome)
    for mention in (each for node in graph.nodes if " fell" in node.id for each in node.mentions):
        mention.start = graph.text.index("fell", mention.phrase.start)
        mention.end = mention.start + len("fell")
    return graph


def site_stories():
    icy, bare = "the tiles were greasy -ENABLES-> he slipped", "he was not wearing a harness"
    falls = [
        ("the roofer fell 20 feet", icy, bare),
        ("he fell 8 feet to the ground", icy, "he was not tied off"),
        ("the worker fell 12 feet", icy, bare),
        ("he fell 9 feet from a ladder", "a bracket broke"),
        ("the painter fell 10 feet off a ladder", "a bolt snapped"),
        ("he fell 15 feet", icy, "he had no fall protection"),
    ]
    shocks = [
        ("he was electrocuted", "the boom touched a power line"),
        ("he got an electric shock", "the pole contacted an overhead power line"),
        ("the rigger was electrocuted", "the crane contacted a power line"),
    ]
    return [
        *(
            site_story(f"fall-{n}", *each, date=f"{2020 + n}-03-01")
            for n, each in enumerate(falls, 1)
        ),
        *(site_story(f"shock-{n}", *each) for n, each in enumerate(shocks, 1)),
        told("concert", "a famous singer -ENABLES-> a sold-out concert"),
    ]


def long_story():
    """A main chain of 12 links, a fix, a cause that no link joins to it, and 40 asides."""
    steps = [f"stage {n} of the overnight batch ran out of its allotted time" for n in range(12)]
    links = [(a, "ENABLES", b, 0.9) for a, b in pairwise([*steps, "the payroll was late"])]
    links += [("a rerun", "BLOCKS", "the payroll was late", 0.9), ("no alert", "ENABLES", "x", 1)]
    links += [(f"remark {n}", "ENABLES", f"reply {n}", 0.6) for n in range(40)]
    graph = story("long", *links)
    roles = dict.fromkeys(steps, "step") | {"the payroll was late": "outcome", "a rerun": "fix"}
    roles |= {steps[0]: "cause", "no alert": "cause"}
    for node in graph.nodes:
        node.role = roles.get(node.id, "aside")
    return graph
