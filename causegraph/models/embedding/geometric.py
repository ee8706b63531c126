"""The parts of torch-geometric that are used.

Its release 2.8 passes two classes through `torch.jit.script` as it is imported, and PyTorch 2.16
has no such function. Nothing here is compiled, so one that does nothing stands in for that moment.
"""

import torch

_script = vars(torch.jit).setdefault("script", _unchanged := lambda code: code)
try:
    from torch_geometric.data import Data
    from torch_geometric.nn import GATv2Conv, global_mean_pool
finally:
    if _script is _unchanged:
        del vars(torch.jit)["script"]

__all__ = ["Data", "GATv2Conv", "global_mean_pool"]
