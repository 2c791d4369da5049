from importlib.util import find_spec

import numpy as np
import pytest

from datasets.render import labels, scenes
from referee import bundled
from referee.vision import coding, runtimes

pytestmark = pytest.mark.skipif(not (find_spec("torch") and find_spec("ultralytics")), reason="needs the train extra")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("scenes")
    for seed in (0, 6, 13):
        labels.save(scenes.render, made, seed)
    return made


@pytest.mark.parametrize(("name", "size"), coding.INPUT_SIZES.items())
def test_a_few_steps_from_the_shipped_weights_export_a_network_much_like_them(tmp_path, capsys, folder, name, size):
    from models.batches.material import Material
    from models.export import export
    from models.training import train

    train(name, Material(folder), tmp_path / "checkpoint.pt", 3, bundled.weights(name), held_out=folder)
    assert f"{name} held out: " in capsys.readouterr().out
    picture = labels.load(folder / "000013.json").picture[: size[1], : size[0]]
    shipped, trained = (
        runtimes.with_opencv(path)(picture)
        for path in (bundled.weights(name), export(name, tmp_path / "checkpoint.pt", tmp_path))
    )
    assert trained.shape == shipped.shape
    assert not np.allclose(trained, shipped, atol=1e-3)
    assert np.corrcoef(trained.ravel(), shipped.ravel())[0, 1] > 0.9
