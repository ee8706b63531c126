"""Neo4j Browser, unpacked, with the product's own files in it.

Neo4j serves only the first browser/ folder on its classpath, so they cannot be in a second one.
"""

import hashlib
import json
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import mkdtemp
from zipfile import ZipFile

from filelock import FileLock


@dataclass
class BrowserPages:
    """The `files` to serve under browser/causegraph/, by name, and the `style` of graphs."""

    files: dict[str, str] = field(default_factory=dict)
    style: dict[str, dict[str, str]] = field(default_factory=dict)


def unpack(jars: Path, files: dict[str, str]) -> Path:
    """The folder to put on the classpath. It is made once for all libraries."""
    folder = jars / f"ui-{hashlib.sha256(json.dumps(files).encode()).hexdigest()[:8]}"
    with FileLock(jars / "lock"):
        if not folder.exists():
            partial = Path(mkdtemp(dir=jars))
            try:
                with ZipFile(next(jars.glob("*neo4j-browser*.jar"))) as jar:
                    jar.extractall(partial, [n for n in jar.namelist() if n.startswith("browser/")])
                (own := partial / "browser" / "causegraph").mkdir()
                for name, text in files.items():
                    (own / name).write_text(text, "utf-8")
                partial.rename(folder)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
    return folder
