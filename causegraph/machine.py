"""What this machine offers: its cores, and a folder for downloads."""

import os
from pathlib import Path

import platformdirs
import psutil

_MOST_THREADS = 16  # More would only wait for the interpreter's lock.


def cache_folder() -> Path:
    return Path(os.environ.get("CAUSEGRAPH_CACHE") or platformdirs.user_cache_dir("causegraph"))


def threads() -> int:
    """How many threads run models: `OMP_NUM_THREADS`, or one for each core that may be used."""
    if (wanted := os.environ.get("OMP_NUM_THREADS", "")).isdigit() and int(wanted):
        return int(wanted)
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else _MOST_THREADS
    return min(psutil.cpu_count(logical=False) or allowed, allowed, _MOST_THREADS)
