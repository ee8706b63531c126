"""Download Torquestra and RESIN-11 from their authors' repository, by commit and checksum."""

import hashlib
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from causegraph.errors import InputError

UPSTREAM = "https://raw.githubusercontent.com/fd-semantics/causal-schema-public"
COMMIT = "cf580a657b437df453ad32ca14444355cc0920ff"
FILES = {
    "torquestra-human-2023-02-23.json": (
        "c02c5b9735995c50e259f53fb6a9618a7e1857de6fb07128b915909d114464c3"
    ),
    "resin11-schema-library.json": (
        "869982b6119344b2bdc1cf485b36f922acb0f1f483e2a301e6b418467e88460f"
    ),
}


def fetch(folder: Path, mirror: str = UPSTREAM) -> list[Path]:
    """A file that is already there and intact is kept. None is written until it has checked."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, checksum in FILES.items():
        path, url = folder / name, f"{mirror.rstrip('/')}/{COMMIT}/data/{name}"
        if path.exists() and hashlib.sha256(path.read_bytes()).hexdigest() == checksum:
            continue
        try:
            with urlopen(url, timeout=60) as response:
                data = response.read()
        except (OSError, HTTPException, ValueError) as error:
            raise InputError(
                f"Cannot download {name} ({error}). "
                "Check the network, or name another copy with `mirror`."
            ) from error
        if hashlib.sha256(data).hexdigest() != checksum:
            raise InputError(
                f"The download of {name} is damaged: its checksum is wrong. "
                "Run the command again; if that fails too, check your proxy."
            )
        partial = path.with_suffix(".partial")
        partial.write_bytes(data)
        partial.replace(path)
    return [folder / name for name in FILES]
