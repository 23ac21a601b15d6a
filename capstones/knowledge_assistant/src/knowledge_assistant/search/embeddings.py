"""Text as 384 numbers, which lie close together for texts that mean the same."""

import warnings
from collections.abc import Callable
from functools import cache

import numpy as np

from workshop import WorkshopError
from workshop.environment import prepare_environment
from workshop.notices import notice
from workshop.settings import read_settings

MODEL, DIMENSIONS = "Xenova/all-MiniLM-L6-v2", 384

Embed = Callable[[list[str]], np.ndarray]
"""Gives one row of length 1 for each text, so a dot product is a cosine similarity."""

_FILES = ["config.json", "tokenizer*.json", "special_tokens_map.json", "onnx/model.onnx"]


def embedder() -> Embed | None:
    """The embedding model, or None where search must make do with keywords."""
    setting = read_settings().get("KNOWLEDGE_EMBEDDINGS")
    return None if (setting or "").lower() == "off" else _load(setting)


def required_embedder() -> Embed:
    """The embedding model, or an error if there is none."""
    if not (embed := embedder()):
        raise WorkshopError(
            "This needs the embedding model. Go online, unset KNOWLEDGE_EMBEDDINGS if it is off, "
            "and restart the kernel."
        )
    return embed


@cache
def _load(folder: str | None) -> Embed | None:
    try:
        return _from_folder(str(read_settings().path(folder)) if folder else _downloaded())
    except ImportError as error:
        notice(
            f"The embedding library could not be loaded ({error}), so search uses keywords only. "
            "On Windows, install the Microsoft Visual C++ Redistributable."
        )
        return None
    except Exception as error:  # the hub, the network and ONNX share no kind of error
        notice(
            f"The embedding model {MODEL} could not be loaded ({type(error).__name__}), so search "
            "uses keywords only. Set KNOWLEDGE_EMBEDDINGS=off to keep it so, or start again online."
        )
        return None


def _downloaded() -> str:
    prepare_environment()
    # In a notebook with no widgets, the download's progress bar warns that it will be plain text.
    warnings.filterwarnings("ignore", "IProgress not found")
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    cached = isinstance(try_to_load_from_cache(MODEL, _FILES[-1]), str)
    if not cached:
        notice(f"Downloading the embedding model {MODEL} (90 MB), this once.")
    return snapshot_download(MODEL, allow_patterns=_FILES, local_files_only=cached)


def _from_folder(folder: str) -> Embed:
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    if all(known["model"] != MODEL for known in TextEmbedding.list_supported_models()):
        TextEmbedding.add_custom_model(
            MODEL, PoolingType.MEAN, True, ModelSource(hf=MODEL), dim=DIMENSIONS
        )
    model = TextEmbedding(MODEL, specific_model_path=folder)
    return lambda texts: np.array(list(model.embed(texts, batch_size=8)), dtype=np.float32)
