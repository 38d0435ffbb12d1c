"""Find, fetch and convert a sentence-transformers model."""

from __future__ import annotations

import contextlib
import hashlib
import os
from pathlib import Path
from typing import Any

from memlens_core.llm.embedding import Embedder
from memlens_core.llm.embedding.tokenizing import PIECES, copy_tokenizer
from memlens_core.model import MemlensError, Progress
from memlens_core.settings import DEFAULT_MODEL, models_folder

DEFAULT_MODEL_MEGABYTES = 480
_FILES = ("config.json", "tokenizer.json", "model.safetensors")


class LocalModel:
    def __init__(self, name: str) -> None:
        """`name` is a folder, or else a model on the Hugging Face hub."""
        self.name = name
        self._folder = Path(name).expanduser()
        self._is_folder = self._folder.is_absolute() or name.startswith(".")
        weights = self._folder / _FILES[-1]
        # Other weights in the same folder are another model.
        if self._is_folder and weights.is_file():
            self.name += f"@{weights.stat().st_mtime_ns}"
        digest = hashlib.sha256(os.fsencode(self.name)).hexdigest()[:8]
        self._converted = models_folder() / f"{self._folder.name}-{digest}"

    def present(self) -> bool:
        return self._is_folder or self._converted.is_dir()

    def open(self, progress: Progress) -> Embedder:
        from memlens_core.llm.embedding.encoder import Encoder

        if not self._converted.is_dir():
            self._convert(self._folder if self._is_folder else self._download(progress))
        try:
            return Encoder(self._converted)
        except Exception as error:  # both libraries raise a bare Exception for a damaged file
            raise MemlensError("semantic.damaged", path=self._converted, cause=error) from error

    def _convert(self, source: Path) -> None:
        import tempfile

        from memlens_core.llm.embedding.convert import convert

        if missing := [name for name in _FILES if not (source / name).is_file()]:
            raise MemlensError("semantic.incomplete", path=source, missing=", ".join(missing))
        try:
            self._converted.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self._converted.parent) as scratch:
                staged = Path(scratch, "model")
                staged.mkdir()
                convert(source, staged)
                copy_tokenizer(source, staged)
                staged.rename(self._converted)
        except MemlensError:
            raise
        except Exception as error:
            if not self._converted.is_dir():  # else another process got there first
                raise MemlensError("semantic.unusable", path=source, cause=error) from error

    def _download(self, progress: Progress) -> Path:
        import logging

        from huggingface_hub import hf_hub_download
        from huggingface_hub.utils.tqdm import tqdm

        class Bar(tqdm):
            def __init__(self, *_: Any, total: int | None = None, initial: int = 0, **__: Any):
                super().__init__(disable=True)  # type: ignore[no-untyped-call]
                self.total, self.n = total, initial

            def update(self, n: float | None = 1) -> None:
                self.n += int(n or 0)
                progress("download", self.n, self.total or self.n)

        logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)
        try:
            files = [hf_hub_download(self.name, name, tqdm_class=Bar) for name in _FILES]
        except Exception as error:  # the hub's errors come from three libraries
            cause = str(error).strip().split("\n")[0][:160]
            raise MemlensError("semantic.download_failed", model=self.name, cause=cause) from error
        with contextlib.suppress(Exception):  # not every model has it, and none needs it
            hf_hub_download(self.name, PIECES, tqdm_class=Bar)
        return Path(str(files[0])).parent


def download_megabytes(name: str) -> int | None:
    return DEFAULT_MODEL_MEGABYTES if name == DEFAULT_MODEL else None
