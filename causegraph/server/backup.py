"""Copy a private library to one file, and back, with Neo4j's own dump."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from causegraph.errors import DatabaseError, InputError
from causegraph.server.private import PrivateServer

_DUMP = "neo4j.dump"


def back_up(server: PrivateServer, file: Path) -> None:
    """The server is stopped meanwhile. `file` appears only when whole, and is private."""
    server.start()  # After a crash, this replays the log, which a dump needs.
    with server.lock, TemporaryDirectory(dir=file.resolve().parent) as scratch:
        server.stop()
        dump = Path(scratch, _DUMP)
        is_done = server.admin("database", "dump", "neo4j", f"--to-path={scratch}")
        if not (is_done and dump.exists() and dump.stat().st_size):
            raise DatabaseError(f"The backup failed, perhaps for lack of space. See {server.log}.")
        dump.chmod(0o600)
        dump.replace(file)


def restore(server: PrivateServer, file: Path) -> None:
    """Replace the library. It is touched only once the backup has been unpacked beside it."""
    server.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with server.lock, TemporaryDirectory(dir=server.home) as scratch:
        fresh = PrivateServer(scratch)
        fresh.folder.mkdir(mode=0o700)
        shutil.copyfile(file, Path(scratch, _DUMP))
        if not fresh.admin("database", "load", "neo4j", f"--from-path={scratch}"):
            raise InputError(
                f"{file} cannot be unpacked: it is damaged or no backup, or the disk is full. "
                "The library is unchanged. Give a file that `causegraph db backup` wrote."
            )
        server.stop()
        held, old = server.folder / "data", server.folder / "data-before-restore"
        shutil.rmtree(old, ignore_errors=True)
        if held.exists():
            held.rename(old)
        (fresh.folder / "data").rename(held)
        server.start()
        shutil.rmtree(old, ignore_errors=True)
