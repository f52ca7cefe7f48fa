"""The path that CUDA takes, on a simulated device that refuses the processor's tensors."""

import inspect

import pytest
from neural.toy_corpus import make_corpus

from eventcoref.backends import load_model
from eventcoref.resolver import Workspace

torch = pytest.importorskip("torch", reason="needs the extra 'neural'")
pytest.importorskip("peft", reason="needs the extra 'neural'")

DEVICE = torch.device("lazy", 0)  # one that autograd accepts in a build without CUDA
COMPOSITE = torch._C.DispatchKey.CompositeImplicitAutograd
FEW = make_corpus("en", 4, seed=1)
BRIEF = {"documents": FEW, "dev": FEW[:2], "epochs": 1, "patience": 1, "dropout": 0.2, "trigger_biases": [1]}


class Held(torch.Tensor):
    """A tensor on the device. Like any subclass, it refuses `numpy`."""

    __torch_function__ = torch._C._disabled_torch_function_impl
    __torch_dispatch__ = classmethod(lambda *_: NotImplemented)  # `Device` comes first

    def __new__(cls, values):
        with torch.inference_mode(values.is_inference()):
            held = cls._make_wrapper_subclass(
                cls, values.shape, values.stride(), dtype=values.dtype, device=DEVICE
            )
        held.plain, held.tolist, held.untyped_storage = values, values.tolist, values.untyped_storage
        return held

    def __deepcopy__(self, memo):
        return self.clone()

    def __reduce_ex__(self, protocol):
        return self.plain.__reduce_ex__(protocol)


class Device(torch.utils._python_dispatch.TorchDispatchMode):
    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        kwargs, trees = kwargs or {}, torch.utils._pytree
        if operation.namespace == "aten" and operation.has_kernel_for_dispatch_key(COMPOSITE):
            with self:  # in inference mode, `to` and its like arrive whole
                return operation._op_dk(COMPOSITE, *args, **kwargs)
        tensors = [each for each in trees.tree_leaves((args, kwargs)) if torch.is_tensor(each)]
        is_held = any(isinstance(each, Held) for each in tensors)
        is_mixed = is_held and any(each.dim() and not isinstance(each, Held) for each in tensors)
        if is_mixed and operation is not torch.ops.aten.copy_.default:
            raise RuntimeError(f"{operation} has tensors on two devices")
        if kwargs.get("device"):
            is_held = kwargs["device"].type == DEVICE.type
            kwargs = kwargs | {"device": torch.device("cpu")} if is_held else kwargs
        plain, named = trees.tree_map_only(Held, lambda held: held.plain, (args, kwargs))
        result = operation(*plain, **named)
        if operation._schema.is_mutable and result is plain[0]:
            return args[0]
        return trees.tree_map_only(torch.Tensor, Held, result) if is_held else result


@pytest.fixture
def device(encoder, monkeypatch):
    from eventcoref.neural import finding, network, passes, prediction

    monkeypatch.setattr(network, "best_device", lambda: DEVICE)
    monkeypatch.setattr(passes, "training_precision", lambda *_: torch.autocast("cpu", enabled=False))
    monkeypatch.setattr(inspect.getmodule(torch.optim.Adam), "_device_dtype_check_for_fused", lambda _: None)
    for table in (finding.BATCH_SUBWORDS, prediction.BATCH_NODES):
        monkeypatch.setitem(table, DEVICE.type, table["cuda"])
    torch._C._set_only_lift_cpu_tensors(True)  # or `torch.tensor` would go past `Device`
    with Device(), torch.autograd.set_multithreading_enabled(False):
        yield
    torch._C._set_only_lift_cpu_tensors(False)


@pytest.mark.parametrize("settings", [{}, {"preset": "paper"}], ids=["default", "paper"])
def test_a_model_is_trained_resumed_saved_and_run_on_the_device(device, train, tmp_path, settings):
    def interrupt(task, done, total):
        if done > 50:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(**BRIEF, **settings, workspace=Workspace(folder=tmp_path, progress=interrupt))
    train(**BRIEF, **settings, workspace=Workspace(folder=tmp_path)).save(tmp_path / "model")
    model = load_model(tmp_path / "model")
    assert model.networks[0].device == DEVICE
    assert len(list(model.pipe(["", *FEW]))) == len(FEW) + 1
    assert len(model(FEW[0], given="attributes,arguments,entity-chains").entities) == len(FEW[0].entities)


def test_the_best_epochs_weights_wait_off_the_device(device, train, monkeypatch):
    restored = {}
    monkeypatch.setattr("eventcoref.neural.training.Trainer._restore", staticmethod(restored.update))
    train(**BRIEF, rich=False)
    assert {weights.device.type for weights in restored.values()} == {"cpu"}


def test_a_tensor_left_on_the_processor_is_noticed(device, train, monkeypatch):
    monkeypatch.setattr("eventcoref.neural.spans.to_device", lambda values, device: torch.as_tensor(values))
    with pytest.raises(RuntimeError, match="has tensors on two devices"):
        train(**BRIEF)
