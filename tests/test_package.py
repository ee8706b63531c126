import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder
from helpers import ROOT


@pytest.mark.slow
def test_the_wheel_holds_the_weights_and_every_other_data_file(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        packed = set(archive.namelist())
    files = {
        path.relative_to(ROOT).as_posix()
        for path in (ROOT / "causegraph").rglob("*.*")
        if "__pycache__" not in path.parts
    }
    assert "causegraph/models/weights/model.safetensors" in files
    assert files <= packed
