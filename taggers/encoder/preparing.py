"""Makes an encoder ready to use: from Hugging Face, from a folder, or from a prepared file."""

import shutil
from pathlib import Path

from filelock import FileLock

from taggers.encoder import archive, prepared_path
from taggers.errors import TaggerError
from taggers.progress import Progress, no_progress

_WEIGHTS = "model.safetensors"
_DOWNLOAD_SHARE = 0.95


def prepare(name: str, folder: Path, progress: Progress = no_progress) -> Path:
    """Downloads and converts the encoder, unless that has been done, and returns its file.

    `name` is a Hugging Face name or a model's folder. The file appears whole or not at all.
    """
    target = prepared_path(name, folder)
    if not _is_current(name, target):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            if not _is_current(name, target):
                _build(name, target, progress)
    progress(1.0)
    return target


def install(file: Path, folder: Path) -> str:
    """Takes in a file that `prepare` made on another machine, and returns the encoder's name."""
    name = archive.read_manifest(file).name
    _try_out(file)
    target = prepared_path(name, folder)
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        shutil.copyfile(file, target.with_suffix(".new"))
        target.with_suffix(".new").replace(target)
    return name


def _try_out(file: Path) -> None:
    from taggers.encoder.network import Network

    Network(file, threads=1).encode([["a"]])


def _stamp(name: str) -> str:
    weights = Path(name) / _WEIGHTS
    return f"{weights.stat().st_size} {weights.stat().st_mtime_ns}" if weights.is_file() else ""


def _is_current(name: str, target: Path) -> bool:
    return target.is_file() and _stamp(name) in ("", archive.read_manifest(target).stamp)


def _build(name: str, target: Path, report: Progress) -> None:
    # These take a second to import, which a prepared encoder's user should not wait for.
    from taggers.encoder.conversion import convert, read_config
    from taggers.encoder.download import download

    work = target.with_suffix(".work")
    parts = work / "converted"
    shutil.rmtree(parts, ignore_errors=True)
    source = Path(name)
    if not source.is_dir():
        source = work
        work.mkdir(exist_ok=True)
        # The small file comes first, so a model of the wrong kind is refused before the large one.
        download(name, ["config.json"], work, no_progress)
        read_config(work)
        lacking = [file for file in (archive.TOKENIZER, _WEIGHTS) if not (work / file).exists()]
        download(name, lacking, work, lambda share: report(share * _DOWNLOAD_SHARE))
    read_config(source)
    if not (source / archive.TOKENIZER).is_file():
        raise TaggerError(f"{source} has no {archive.TOKENIZER}. Save the model's tokeniser there.")
    parts.mkdir(parents=True)
    figures = convert(source, parts)
    shutil.copyfile(source / archive.TOKENIZER, parts / archive.TOKENIZER)
    archive.write(parts, work / "prepared", name, _stamp(name), figures)
    _try_out(work / "prepared")
    (work / "prepared").replace(target)
    shutil.rmtree(work)
