"""Extraction and embedding. Knows nothing of Neo4j."""

import os

# ONNX Runtime and Hugging Face's client read these as they are imported, so they are set first.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
