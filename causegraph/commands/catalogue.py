"""Every command's module and summary. A module is imported only when its command is run."""

from collections import UserDict
from importlib import import_module
from typing import Any

SUMMARIES = {
    "documents": {
        "ingest": "Extract the causal graphs of documents and store them.",
        "extract": "Write the causal graphs of documents, with no database.",
        "import": "Store graph files, schemas or corpora as they are.",
        "delete": "Remove documents and everything that came from them.",
    },
    "export": {"export": "Write the library, or part of it, to standard output."},
    "explanation": {"explain": "Tell a document's story: its outcome, causes and fix."},
    "questions": {
        "cases": "List the documents that tell of an event.",
        "why": "Show the causal chains that end at an event.",
        "effects": "Show the causal chains that start at an event.",
        "chains": "Show the causal chains from one event to another.",
        "stops": "Show what ended or prevented an event, or failed to.",
        "conflicts": "Show the links on which documents disagree.",
    },
    "kinds": {"kinds": "List, show, rename, merge, import or export the kinds of event."},
    "inspection": {
        "show": "Show one document's links as chains.",
        "list": "List the documents.",
        "stats": "Count the documents, nodes and links.",
        "query": "Show the rows of a Cypher query.",
        "cookbook": "List the ready-made Cypher questions, or run one.",
    },
    "comparison": {
        "similar": "Show the documents most like one.",
        "match": "Show the schemas that fit a story.",
        "predict": "Show the steps of its schema that a story does not report.",
        "reembed": "Replace the library's vectors after a change of model.",
    },
    "discovery": {
        "cluster": "Split the library into named clusters of like stories.",
        "motifs": "Show the small causal patterns that recur.",
        "induce": "Make the schema of some documents, or of each family of stories.",
        "schemas": "List the schemas, or show, export or delete some.",
    },
    "review": {"review": "Correct a document's links and names."},
    "browser": {"browser": "Open Neo4j Browser on the library."},
    "workbench": {"report": "Write one HTML page on a document or the library."},
    "database": {
        "db": "Start, stop, inspect or back up the private Neo4j server.",
        "doctor": "Check Java, Neo4j, the models and the device.",
    },
    "training": {
        "train": "Fine-tune iLIF or the generator on graph files.",
        "train-gat": "Train the network that embeds whole graphs.",
        "train-kinds": "Train the model that gives events their kinds.",
        "datasets": "Download corpora, and prepare training data.",
    },
    "evaluation": {"evaluate": "Measure extraction, kinds, similarity, clustering or matching."},
}


class Commands(UserDict[str, Any]):
    """The commands by name. Until one is wanted, its module's name stands in its place."""

    def __init__(self) -> None:
        super().__init__({name: module for module, own in SUMMARIES.items() for name in own})

    def __getitem__(self, name: str) -> Any:
        if isinstance(module := self.data[name], str):
            commands = import_module(f"{__package__}.{module}").COMMANDS
            self.data[name] = next(command for command in commands if command.name == name)
        return self.data[name]

    def summary(self, name: str) -> str:
        listed = (own[name] for own in SUMMARIES.values() if name in own)
        return next(listed, None) or self[name].get_short_help_str()
