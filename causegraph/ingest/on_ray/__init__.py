"""`ingest` on Ray: the same stages, on many machines. Only the driver talks to Neo4j."""

import re

ADDRESS = re.compile(r"auto|local|ray://.*|(?P<host>[\w.-]+|\[[\da-fA-F:]+\]):(?P<port>\d{1,5})")
