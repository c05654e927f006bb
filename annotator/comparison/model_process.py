"""What is done with a model's file in a process of its own, which has no Django."""

import io
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from annotator.comparison.records import Model, NotLoaded, Tagged
from annotator.formats import records
from annotator.formats.segmenting import forms_of
from taggers.base import Tagger
from taggers.encoder.encoding import Encoder
from taggers.modelfile import load_model, load_segmenter, save_model
from taggers.records import Sentence
from taggers.segmenter.segmenter import Segmenter


def rewritten(model: Model, content: bytes | None) -> bytes:
    tagger, segmenter = _loaded(model, content)
    save_model(tagger, file := io.BytesIO(), segmenter)
    return file.getvalue()


def tagged(
    model: Model, content: bytes | None, text: Sequence[records.Sentence], encoders: Path
) -> list[list[Tagged]]:
    tagger, segmenter = _loaded(model, content)
    sentences = [Sentence(forms) for forms in forms_of(text, segmenter)]
    if tagger.encoder_:
        vectors = _encoder(tagger.encoder_, encoders).encode([s.forms for s in sentences])
        sentences = [s._replace(vectors=rows) for s, rows in zip(sentences, vectors, strict=True)]
    return [
        [
            Tagged(form, [(t, 100 * p) for t, p in zip(*ranked, strict=True)], tagger.knows(form))
            for form, ranked in zip(sentence.forms, words, strict=True)
        ]
        for sentence, words in zip(sentences, tagger.suggest(sentences, top=3), strict=True)
    ]


_encoder = lru_cache(maxsize=1)(Encoder)
_last: dict[Model, tuple[Tagger, Segmenter | None]] = {}


def _loaded(model: Model, content: bytes | None) -> tuple[Tagger, Segmenter | None]:
    if content is not None:
        _last.clear()
        file = io.BytesIO(content)
        tagger = load_model(file).relabel(dict(model.codes))
        tagger.language = model.language
        _last[model] = tagger, load_segmenter(file)
    if model not in _last:
        raise NotLoaded
    return _last[model]
