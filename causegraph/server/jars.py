"""Fetch Neo4j Community from the Maven artifacts that its makers publish.

Maintainers rebuild `jars.txt`, the list of coordinates and checksums, with
`python -m causegraph.server.jars`.
"""

import hashlib
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from rich.console import Console
from rich.progress import track

from causegraph.errors import DatabaseError
from causegraph.machine import cache_folder

VERSION = "5.26.30"
_BROWSER = "org.neo4j.client:neo4j-browser:5.24.0:"
_LIST = Path(__file__).with_name("jars.txt")


def _download(coordinate: str, folder: Path) -> Path:
    from jgo.maven import MavenContext

    group, name, version, classifier = coordinate.split(":")
    context = MavenContext(repo_cache=folder, local_repos=[], timeout=60)
    component = context.project(group, name).at_version(version)
    return Path(component.artifact(classifier=classifier).resolve())


def _checksum(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _install(coordinate: str, checksum: str, target: Path) -> None:
    # jgo trusts whatever is at its final path, so it only ever writes to a throwaway folder.
    with TemporaryDirectory(dir=target.parent / "partial") as scratch:
        try:
            jar = _download(coordinate, Path(scratch))
        except (OSError, RuntimeError) as error:
            raise DatabaseError(
                f"Cannot download Neo4j ({coordinate}: {error}). The first run needs a network and "
                "160 MB of disk; run the command again, or set NEO4J_URI to use your own server."
            ) from error
        if _checksum(jar) != checksum:
            raise DatabaseError(
                f"The download of {coordinate} is damaged: its checksum is wrong. "
                "Run the command again; if that fails too, check your proxy."
            )
        jar.replace(target)


def fetch(listing: Path = _LIST) -> Path:
    """The folder of the server's jars. Any that is missing or damaged is downloaded."""
    lines = listing.read_text("utf-8")
    folder = cache_folder().resolve() / f"neo4j-{VERSION}-{_checksum(listing)[:8]}"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        jars = [
            (coordinate, checksum, folder / f"{coordinate.strip(':').replace(':', '_')}.jar")
            for checksum, coordinate in map(str.split, lines.splitlines())
        ]
        missing = [
            (c, sum_, jar) for c, sum_, jar in jars if not jar.exists() or _checksum(jar) != sum_
        ]
        if missing:
            (folder / "partial").mkdir(exist_ok=True)
            with ThreadPoolExecutor(8) as pool:
                done = pool.map(lambda jar: _install(*jar), missing)
                list(track(done, "Downloading Neo4j", len(missing), console=Console(stderr=True)))
            shutil.rmtree(folder / "partial")
    return folder


def _rebuild_list() -> None:
    import jgo

    coordinates = [
        f"{jar.groupId}:{jar.artifactId}:{jar.version}:{jar.classifier or ''}"
        for jar in jgo.resolve(f"org.neo4j:neo4j:{VERSION}")
    ]
    with TemporaryDirectory() as scratch, ThreadPoolExecutor(8) as pool:
        lines = pool.map(
            lambda each: f"{_checksum(_download(each, Path(scratch)))} {each}\n",
            sorted([*coordinates, _BROWSER]),
        )
        _LIST.write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    _rebuild_list()
