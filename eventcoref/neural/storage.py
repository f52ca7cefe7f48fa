"""One network in a model's folder: heads and any adapters in half precision, or a whole encoder too."""

from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import Tensor

from eventcoref.neural.network import Network

_ADAPTERS, _RANGES = "adapters.", "ranges."


def weights_path(folder: Path, number: int) -> Path:
    return folder / f"network-{number}.safetensors"


def encoder_path(folder: Path, number: int) -> Path:
    return folder / f"encoder-{number}"


def stored_weights(network: Network) -> dict[str, Tensor]:
    weights = network.state_dict() | {
        f"{_RANGES}{number}": values for number, values in enumerate(network.passes.ranges)
    }
    if network.settings.tunes_whole_encoder:
        return weights
    if network.settings.has_adapters:
        weights |= {_ADAPTERS + name: values for name, values in network.encoder.adapters().items()}
    return {name: values.half() for name, values in weights.items()}


@torch.no_grad()
def restore_weights(network: Network, weights: dict[str, Tensor]) -> None:
    adapters = {name.removeprefix(_ADAPTERS): v for name, v in weights.items() if name.startswith(_ADAPTERS)}
    network.load_state_dict(
        {name: v for name, v in weights.items() if not name.startswith((_ADAPTERS, _RANGES))}
    )
    network.passes.ranges = [
        weights[f"{_RANGES}{n}"].float() for n in range(sum(k.startswith(_RANGES) for k in weights))
    ]
    if network.settings.has_adapters:
        for name, own in network.encoder.adapters().items():  # which share their memory with the layers
            own.copy_(adapters[name])


def write_network(network: Network, folder: Path, number: int) -> None:
    weights_path(folder, number).write_bytes(save(stored_weights(network)))
    if network.settings.tunes_whole_encoder:
        network.encoder.save(encoder_path(folder, number))


def read_weights(network: Network, folder: Path, number: int) -> None:
    restore_weights(network, load_file(weights_path(folder, number)))
