"""A small postmortem, as two models might read it."""

from causegraph import Edge, Graph, Mention, Node, Span

SENTENCES = [
    "The renewal job had been failing since March.",
    "On Monday the certificate expired, so checkout went down.",
    "The outage lasted an hour and orders were lost.",
    "Nobody was watching the dashboard.",
    "We replaced the certificate.",
    "An outage in May came after the disk filled up.",
    "An expiry alert is planned.",
]
TEXT = " ".join(SENTENCES)


def mention(text, marked):
    phrase = marked.replace("*", "")
    start = text.index(phrase)
    trigger = start + marked.index("*")
    end = trigger + len(marked.partition("*")[2].split()[0])
    return Mention(start=trigger, end=end, phrase=Span(start=start, end=start + len(phrase)))


def read(text, nodes, links):
    """`nodes` has each id's role and mentions. A link has its sentence and its confidence."""
    made = [
        Node(
            id=id,
            kind="event",
            label=mentions[0].replace("*", ""),
            role=role,
            role_confidence=0.6,
            mentions=[mention(text, each) for each in mentions],
        )
        for id, (role, *mentions) in nodes.items()
    ]
    edges = [
        Edge(
            source=source,
            target=target,
            relation="ENABLES",
            confidence=confidence,
            salient=confidence >= 0.8,
            evidence=[Span(start=(at := text.index(SENTENCES[n])), end=at + len(SENTENCES[n]))],
        )
        for source, target, n, confidence in links
    ]
    return Graph(id="d", text=text, nodes=made, edges=edges)


def outage(text=TEXT):
    """It misses the root cause's link, has one outage as two nodes, and two outages as one."""
    nodes = {
        "job": ("aside", "renewal job had been *failing"),
        "expiry": ("cause", "the certificate *expired"),
        "down": ("outcome", "checkout went *down"),
        "outage": ("step", "The *outage", "An *outage in May"),
        "lost": ("aftermath", "orders were *lost"),
        "fix": ("fix", "*replaced the certificate"),
        "disk": ("aside", "the disk *filled up"),
        "alert": ("proposal", "An expiry *alert"),
    }
    links = [("expiry", "down", 1, 0.9), ("outage", "lost", 2, 0.4), ("disk", "outage", 5, 0.3)]
    return read(text, nodes, links)


def reread(text=TEXT):
    """It has other ids and names, misses the job, and has every outage and the expiry as one."""
    nodes = {
        "n1": ("aftermath", "*lost"),
        "n2": ("outcome", "The *outage", "went *down", "*outage in May", "certificate *expired"),
        "n3": ("step", "disk *filled"),
    }
    return read(text, nodes, [("n2", "n1", 2, 0.9), ("n3", "n2", 5, 0.8)])
