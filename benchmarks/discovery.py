"""Time `motifs`, `cluster` and `induce`, as whole commands, on synthetic libraries of two sizes.

python benchmarks/discovery.py FOLDER [SMALL LARGE]
"""

import os
import subprocess
import sys
import time

from synthetic import grow

from causegraph import Library

COMMANDS = (
    ["motifs"],
    ["motifs", "--by", "name"],
    ["cluster"],
    ["cluster", "--k", "1"],
    ["induce", "--cluster", "1", "--name", "all"],
)


def measure(home: str, command: list[str]) -> tuple[float, float]:
    """Seconds, and the command's peak memory in GB (on Linux). The server's is apart."""
    began = time.monotonic()
    process = subprocess.Popen(
        [sys.executable, "-m", "causegraph", *command],
        env=os.environ | {"CAUSEGRAPH_HOME": home, "NEO4J_URI": ""},
        stdout=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return time.monotonic() - began, usage.ru_maxrss / 2**20


def main(home: str, small: str = "1000", large: str = "10000") -> None:
    with Library(home) as library:
        if library.stats()["documents"] > int(small):
            sys.exit(f"{home} already holds a larger library; give a new folder.")
        for size in int(small), int(large):
            grow(library, size)
            for command in COMMANDS:
                seconds, memory = measure(home, command)
                print(
                    f"{size:>7} {' '.join(command):<32}{seconds:6.1f} s{memory:6.2f} GB", flush=True
                )
        library.server.stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
