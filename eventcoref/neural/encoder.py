"""The pretrained encoder: fetching it, checking that it is the one trained on, and adding adapters."""

import copy
import hashlib
import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import file_exists, hf_hub_download
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging as transformers_logging

from eventcoref.errors import ModelError

SAMPLED_WEIGHTS = 512


@dataclass(frozen=True)
class Source:
    """Where an encoder comes from, and what it must turn out to be."""

    name: str  # on the hub, or a folder
    revision: str | None
    layers: int
    fingerprint: str


@dataclass(eq=False)
class Encoder:
    model: torch.nn.Module
    tokenizer: Any
    source: Source

    @property
    def longest_input(self) -> int:
        # RoBERTa's first two positions are reserved, which only its tokenizer knows.
        return min(self.tokenizer.model_max_length, self.model.config.max_position_embeddings)

    def choose_learners(self, top_layers: int, adapter_rank: int) -> None:
        """Let the top layers learn, or with 0 everything: by low-rank updates, or with rank 0 directly."""
        from peft import LoraConfig, inject_adapter_in_model

        learners = stack_of(self.model)[-top_layers:] if top_layers else self.model
        learners.requires_grad_(True)
        if adapter_rank:
            linear = {part for part in learners.modules() if isinstance(part, torch.nn.Linear)}
            names = [name for name, part in self.model.named_modules() if part in linear]
            config = LoraConfig(r=adapter_rank, lora_alpha=adapter_rank, target_modules=names)
            inject_adapter_in_model(config, self.model)

    def adapters(self) -> dict[str, torch.Tensor]:
        from peft import get_peft_model_state_dict

        return get_peft_model_state_dict(self.model, save_embedding_layers=False)

    def save(self, folder: Path) -> None:
        with _quietly():
            self.model.save_pretrained(folder)
            self.tokenizer.save_pretrained(folder)


def stack_of(model: torch.nn.Module) -> torch.nn.ModuleList:
    """An encoder's layers, from the bottom up."""
    return next(part for part in model.modules() if isinstance(part, torch.nn.ModuleList))


def shallow_copy(model: torch.nn.Module) -> torch.nn.Module:
    """A copy whose parts can be swapped, and whose weights are the original's."""
    return copy.deepcopy(model, {id(weights): weights for weights in model.parameters()})


def fetch_encoder(name: str, depth: float = 1, revision: str | None = None) -> Encoder:
    """Load the lower part of an encoder from a folder or the cache, and only failing that from the hub."""
    if is_folder := Path(name).is_dir():
        name = str(Path(name).resolve())
    try:
        return _load(name, depth, revision=revision, local_files_only=True)
    except (OSError, ValueError) as error:
        if is_folder:
            raise ModelError(
                f"{name}: holds no encoder and tokenizer that transformers can read; name another"
            ) from error
    try:
        _download(name, revision)
        return _load(name, depth, revision=revision)
    except ModelError:
        raise
    except Exception as error:  # the hub's client raises those of whichever HTTP library it is built on
        raise ModelError(
            f"the encoder {name} is not a folder, is not in the cache, and cannot be downloaded; "
            "check its name, and connect to the Hugging Face hub for this first run"
        ) from error


def fetch_same_encoder(source: Source, depth: float) -> Encoder:
    """Load the encoder that heads and adapters were trained over. With any other they would give nonsense."""
    encoder = fetch_encoder(source.name, depth, source.revision)
    if encoder.source.fingerprint != source.fingerprint:
        raise ModelError(
            f"the encoder {source.name} is not the one that this model was trained over; "
            "restore it, or train the model again"
        )
    return encoder


def _download(name: str, revision: str | None) -> None:
    """Fetch the weights, which take long enough to need the hub's progress bar."""
    # Without a network this question fails at once, where a download would retry aloud.
    has_safetensors = file_exists(name, "model.safetensors", revision=revision)
    weights = "model.safetensors" if has_safetensors else "pytorch_model.bin"  # SpanBERT has no other
    hf_hub_download(name, weights, revision=revision)


def _load(name: str, depth: float, **where: Any) -> Encoder:
    with _quietly():
        config = AutoConfig.from_pretrained(name, **where)
        config.num_hidden_layers = math.ceil(depth * config.num_hidden_layers)
        # With kernels, an encoder on a GPU would fetch compiled code from the hub and run it.
        model, loading = AutoModel.from_pretrained(
            name, config=config, dtype=torch.float32, use_kernels=False, output_loading_info=True, **where
        )
        tokenizer = AutoTokenizer.from_pretrained(name, **where)
        if getattr(tokenizer, "do_lower_case", False) and "The" in tokenizer.get_vocab():
            # SpanBERT is cased, but has no file that tells its tokenizer so.
            tokenizer = AutoTokenizer.from_pretrained(name, do_lower_case=False, **where)
    # For what it cannot find, transformers makes up random weights and an empty vocabulary.
    if any("pooler" not in key for key in loading["missing_keys"]):
        raise ModelError(f"{name}: lacks some of the weights that its config.json calls for; name another")
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise OSError(f"{name} has no vocabulary")
    if tokenizer.cls_token_id is None or tokenizer.sep_token_id is None:
        raise ModelError(f"{name}: is not an encoder of BERT's or RoBERTa's kind; name one that is")
    model.pooler = None  # unused, and in RoBERTa random
    revision = None
    if not Path(name).is_dir():  # the cache keeps a file under the name of its commit
        revision = Path(hf_hub_download(name, "config.json", **where)).parent.name
    source = Source(name, revision, config.num_hidden_layers, _fingerprint(model, tokenizer))
    return Encoder(model, tokenizer, source)


def _fingerprint(model: torch.nn.Module, tokenizer: Any) -> str:
    """A digest of the vocabulary and of a sample of every tensor, the same in full and in half precision."""
    samples = [json.dumps(sorted(tokenizer.get_vocab().items())).encode()]
    for weights in model.parameters():
        flat = weights.detach().flatten()
        samples.append(flat[:: len(flat) // SAMPLED_WEIGHTS + 1].half().numpy().tobytes())
    return hashlib.sha256(b"".join(sorted(samples))).hexdigest()


@contextmanager
def _quietly() -> Iterator[None]:
    """Hold back transformers' bars and its report on the layers that are left out."""
    verbosity, bars = transformers_logging.get_verbosity(), transformers_logging.is_progress_bar_enabled()
    transformers_logging.set_verbosity(transformers_logging.CRITICAL)
    transformers_logging.disable_progress_bar()
    try:
        yield
    finally:
        transformers_logging.set_verbosity(verbosity)
        if bars:
            transformers_logging.enable_progress_bar()
