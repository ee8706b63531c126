import json
import shutil

from causegraph.models import folder
from causegraph.models.ilif import compiled


def test_an_encoder_is_removed_once_no_model_uses_it(tmp_path):
    ours, theirs = folder.SHIPPED_GAT, shutil.copytree(folder.SHIPPED_GAT, tmp_path / "theirs")
    (theirs / "config.json").write_text("{}")
    cache = tmp_path / "encoders"
    users = {
        f"{folder.checksum(ours)}-current": [ours],
        f"{folder.checksum(ours)}-older": [ours],
        f"{folder.checksum(theirs)}-current": [theirs],
        "retrained-current": [theirs],
        "deleted-current": [tmp_path / "gone"],
    }
    for name, models in users.items():
        (cache / name).mkdir(parents=True)
        (cache / name / "models.json").write_text(json.dumps(list(map(str, models))))
    (cache / "a-stray.onnx").touch()
    current, _, other, *_ = users
    compiled._remove_unused(cache / current, ours)
    assert {path.name for path in cache.iterdir()} == {current, other}
