"""Show texts to a labeller, and turn the labeller's notation into offsets.

    python labels/notation.py show BATCH.jsonl [FIRST LAST]
    python labels/notation.py write BATCH.jsonl LABELS.txt OUTPUT.jsonl

Each line of BATCH has `id`, `source`, `document`, `start`, `end` and `text`. NOTATION.md describes
LABELS. The output holds offsets and a checksum, and none of the text.
"""

import hashlib
import json
import re
import sys
from itertools import pairwise
from pathlib import Path

ROLES = ("outcome", "root", "cause", "step", "aftermath", "fix", "proposal", "aside")
MODALITIES = {"": "asserted", "?": "suspected", "~": "hypothetical", "d": "dismissed"}
SUBRELATIONS = {
    ">": {None: "BEGINS", "adds": "ADDS", "allows": "ALLOWS_ACTION", "forces": "PREVENTS_REST"},
    "!": {
        "ends": "ENDS",
        "disrupts": "DISRUPTS",
        "spares": "ALLOWS_REST",
        "prevents": "PREVENTS_ACTION",
    },
}
# A name may add these to words that it takes from the text.
JOINING_WORDS = {"a", "an", "the", "of", "to", "in", "on", "at", "by", "for", "from", "with"}
JOINING_WORDS |= {"is", "was", "were", "not", "no"}
LONGEST_NAME = 10

WORD = re.compile(r"\w+(?:['\u2019.-]\w+)*")
NODE = re.compile(rf"(\d+) (?:({'|'.join(ROLES)}) )?([-@]*) ?(\[.+?)(?: = (.+))?")
LINK = re.compile(r"(\d+)([>!])(\d+)([?~d]?)(x?)(?:/(\w+))?")


def sentence_bounds(text):
    """Rough sentences. Their numbers only help a labeller to point at a place."""
    starts = [gap.end() for gap in re.finditer(r"(?<=[a-z)A-Z]{2}[.!?]) +(?=[A-Z])|\n\s*", text)]
    return list(pairwise([0, *starts, len(text)]))


def show(record):
    text = record["text"]
    numbered = (f"[{n}] {text[a:b]}" for n, (a, b) in enumerate(sentence_bounds(text), 1))
    return f"# {record['id']}\n{''.join(numbered)}\n"


def read_mention(written, text, taken):
    parts = re.fullmatch(r"\[(\d+)\] ?([^*]*)\*([^*]+?)(?:\^(\d+))?", written)
    if not parts or not (trigger := WORD.match(parts[3])):
        raise ValueError(f"write a mention as [sentence] words with one *trigger: {written}")
    sentences = sentence_bounds(text)
    if not 1 <= int(parts[1]) <= len(sentences):
        raise ValueError(f"there is no such sentence: {written}")
    first, last = sentences[int(parts[1]) - 1]
    pattern = r"\s+".join(map(re.escape, parts[2].split(" ")))
    pattern += "()" + r"\s+".join(map(re.escape, parts[3].split(" ")))
    places = re.compile(rf"(?<!\w){pattern}(?!\w)").finditer(text, first)
    places = [place for place in places if place.start() < last]
    if not places:
        raise ValueError(f"these words are not in that sentence: {written}")
    for place in places[int(parts[4] or 1) - 1 :]:
        if place.start(1) not in taken:
            taken.add(place.start(1))
            phrase = {"start": place.start(), "end": place.end()}
            return {
                "start": place.start(1),
                "end": place.start(1) + trigger.end(),
                "phrase": phrase,
            }
    raise ValueError(f"another mention has this trigger: {written}")


def read_name(name, text, near):
    """The name as [start, end] for each run of the text's words, with any joining words between."""
    wanted = [word.casefold() for word in WORD.findall(name)]
    if not 1 <= len(wanted) <= LONGEST_NAME:
        raise ValueError(f"give a name of about seven words or fewer: {name}")
    words = list(WORD.finditer(text))
    folded = [word[0].casefold() for word in words]
    parts = []
    while wanted:
        runs = [
            (-size, abs(words[at].start() - near), at)
            for at in range(len(words))
            if folded[at] == wanted[0]
            for size in range(1, len(wanted) + 1)
            if folded[at : at + size] == wanted[:size]
        ]
        negative_size, _, at = min(runs, default=(-1, 0, None))
        size = -negative_size
        if size == 1 and wanted[0] in JOINING_WORDS:
            parts.append(wanted[0])
        elif at is None:
            raise ValueError(f'the text does not have the word "{wanted[0]}": {name}')
        else:
            parts.append([words[at].start(), words[at + size - 1].end()])
        wanted = wanted[size:]
    return parts


def read_node(line, text, taken):
    if not (parts := NODE.fullmatch(line)):
        raise ValueError(f"not a node: {line}")
    number, role, marks, mentions, name = parts.groups()
    if name and " | [" in name:
        raise ValueError(f"put the name after all the mentions: {line}")
    found = [read_mention(each.strip(), text, taken) for each in re.split(r" \| (?=\[)", mentions)]
    node = {"id": f"n{number}", "kind": "participant" if "@" in marks else "event"}
    node |= {"negated": "-" in marks, "mentions": found}
    if name:
        node["name"] = read_name(name, text, found[0]["start"])
    if role:
        node |= {"role": "cause", "stated": True} if role == "root" else {"role": role}
    return node


def read_link(written, ids):
    parts = LINK.fullmatch(written)
    if not parts or parts[1] == parts[3] or not {f"n{parts[1]}", f"n{parts[3]}"} <= ids:
        raise ValueError(f"not a link between two nodes above it: {written}")
    cause, sign, effect, modality, without_effect, manner = parts.groups()
    if not without_effect and manner not in SUBRELATIONS[sign]:
        choices = ", ".join(f"/{each}" for each in SUBRELATIONS[sign] if each)
        raise ValueError(f"end this link with one of {choices}: {written}")
    return {
        "source": f"n{cause}",
        "target": f"n{effect}",
        "relation": "ENABLES" if sign == ">" else "BLOCKS",
        "modality": MODALITIES[modality],
        "subrelation": "WITHOUT_EFFECT" if without_effect else SUBRELATIONS[sign][manner],
    }


def read_graph(record, lines, faults):
    text, nodes, edges, taken = record["text"], {}, [], set()
    for line in lines:
        for item in [line] if re.match(r"\d+ ", line) else line.split():
            try:
                if " " not in item:
                    edges.append(read_link(item, set(nodes)))
                elif (node := read_node(item, text, taken))["id"] in nodes:
                    raise ValueError(f"this number is taken: {item}")
                else:
                    nodes[node["id"]] = node
            except ValueError as fault:
                faults.append(f"{record['id']}: {fault}")
    place = {key: record[key] for key in ("id", "source", "document", "start", "end")}
    checksum = hashlib.sha256(text.encode()).hexdigest()
    return place | {"nodes": list(nodes.values()), "edges": edges, "sha256": checksum}


def write(records, labels, output):
    """Write the graphs that are labelled so far. Returns the faults."""
    waiting, graphs, faults = {record["id"]: record for record in records}, [], []
    for block in re.split(r"^# ", labels.read_text("utf-8"), flags=re.MULTILINE)[1:]:
        name, *lines = filter(None, map(str.strip, block.splitlines()))
        if name in waiting:
            graphs.append(read_graph(waiting.pop(name), lines, faults))
        else:
            faults.append(f"{name}: not in the batch, or labelled twice")
    if not faults:
        lines = (json.dumps(graph, separators=(",", ":")) + "\n" for graph in graphs)
        output.write_text("".join(lines), "utf-8")
        print(f"Wrote {len(graphs)} graphs. {len(waiting)} texts have no labels yet.")
    return faults


def main(command, batch, *rest):
    with Path(batch).open(encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    if command == "show":
        first, last = map(int, rest or (1, len(records)))
        print(*map(show, records[first - 1 : last]), sep="\n")
    else:
        sys.exit("\n".join(write(records, *map(Path, rest))) or 0)


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in ("show", "write"):
        sys.exit(__doc__)
    main(*sys.argv[1:])
