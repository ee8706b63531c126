"""The parts of torch-geometric that are used.

Its release 2.8 passes two classes through `torch.jit.script` as it is imported, and PyTorch 2.16
has no such function. Nothing here is compiled, so one that does nothing stands in for that moment.
"""

from unittest.mock import patch

import torch

with patch.object(torch.jit, "script", lambda code: code, create=True):
    from torch_geometric.data import Data
    from torch_geometric.nn import GATv2Conv, global_mean_pool

__all__ = ["Data", "GATv2Conv", "global_mean_pool"]
