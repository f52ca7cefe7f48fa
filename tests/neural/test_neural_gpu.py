"""What a machine with a GPU changes outside the networks, with torch's answers about it made up."""

from argparse import Namespace

import pytest
from neural.toy_corpus import make_corpus

from eventcoref.backends import load_model
from eventcoref.cli import options
from eventcoref.errors import EventcorefError

torch = pytest.importorskip("torch", reason="needs the extra 'neural'")
pytest.importorskip("peft", reason="needs the extra 'neural'")

FEW = make_corpus("en", 4, seed=1)
BRIEF = {"documents": FEW, "dev": FEW[:1], "epochs": 1, "trigger_biases": [0]}


def test_an_encoder_takes_no_kernels_from_the_hub(encoder):
    from eventcoref.neural.encoder import fetch_encoder

    assert not fetch_encoder(str(encoder)).model.use_kernels


def test_a_gpu_whose_driver_is_too_old_is_left_alone(train, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "get_rng_state", lambda device: pytest.fail("this starts CUDA"))
    assert train(**BRIEF).networks[0].device.type == "cpu"


@pytest.mark.parametrize(
    ("has_gpu", "chosen", "jobs"),
    [
        (True, {}, 1),
        (True, {"jobs": 3}, 3),
        (True, {"scheduler": "tcp://cluster"}, 8),
        (True, {"backend": "classical"}, 8),
        (False, {}, 8),
    ],
)
def test_trainings_on_a_gpu_take_turns_unless_told_otherwise(monkeypatch, has_gpu, chosen, jobs):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: has_gpu)
    monkeypatch.setattr(options, "cores", lambda: 8)
    assert options.workspace(Namespace(**{"backend": "neural", "jobs": None} | chosen)).jobs == jobs


def test_a_full_gpu_is_explained(train, tmp_path, monkeypatch):
    def fail(*_):
        raise torch.cuda.OutOfMemoryError

    model = train(**BRIEF)
    model.save(tmp_path)
    for step in ("to", "read"):
        monkeypatch.setattr(f"eventcoref.neural.network.Network.{step}", fail)
    for action in (lambda: train(**BRIEF), lambda: load_model(tmp_path), lambda: model(FEW[0])):
        with pytest.raises(EventcorefError, match="the GPU ran out of memory; try --jobs 1"):
            action()
