"""Replay the loop on a gold corpus, as if a perfect annotator worked on it, round by round."""

import argparse
import json
from collections.abc import Callable
from itertools import chain
from typing import Any

from annotator.commands import tagger_input, tagger_resources
from annotator.commands.progress import progress_bar
from annotator.errors import Refusal
from taggers.simulation import CHOICES, MODES, Round, deal, simulate

# Heading, key in the JSON, and format.
_COLUMNS = (
    ("Round", "round", "d"),
    ("Corpus", "corpus_words", ",d"),
    ("Trained on", "trained_words", ",d"),
    ("Lexicon", "lexicon_size", ",d"),
    ("Tagged", "tagged_words", ",d"),
    ("Errors", "errors", ",d"),
    ("Accuracy", "accuracy", ".2%"),
    ("Known", "known_accuracy", ".2%"),
    ("Unknown", "unknown_accuracy", ".2%"),
)
_DOUBT_COLUMNS = (("Checked", "checked_words", ",d"), ("Share", "checked_share", ".1%"))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a corpus in which every word is tagged")
    add("--seed", type=_at_least(0), default=20_000, metavar="WORDS", help="tagged by hand first")
    add("--batch", type=_at_least(1), default=10_000, metavar="WORDS", help="in each round")
    add("--rounds", type=_at_least(1), default=6, help="fewer if the corpus runs out")
    add(
        "--mode",
        choices=MODES,
        default="batch",
        help="batch pre-tags each batch once; live learns from each sentence; doubt checks the "
        "least sure words until 99%% are right",
    )
    add(
        "--choice",
        choices=CHOICES,
        default="order",
        help="how batches are chosen. With random or informative, every round is scored on one "
        "batch that is held out, so that the two can be compared",
    )
    add("--json", action="store_true", help="print JSON, not a table")
    tagger_input.add_training_arguments(parser)
    tagger_resources.add_arguments(parser)
    tagger_resources.add_switches(parser)


def run(options: argparse.Namespace) -> None:
    corpus = tagger_input.read_gold([options.file], options)
    for number, (forms, tags, _) in enumerate(corpus, 1):
        if tags and None in tags:
            raise Refusal(
                f"{options.file}, sentence {number}: “{forms[tags.index(None)]}” has no tag. "
                "A simulation needs every word's true tag."
            )
    sizes = {"seed": options.seed, "batch": options.batch, "rounds": options.rounds}
    tagger = tagger_resources.chosen_tagger(options)
    encoder = tagger_input.chosen_encoder(options)
    if encoder:
        in_order = options.choice == "order"
        used = list(chain.from_iterable(deal(corpus, **sizes))) if in_order else corpus
        corpus[: len(used)] = tagger_input.with_vectors(used, encoder)
    resources = tagger_resources.read_resources(options, corpus, encoder)
    columns = _COLUMNS + (_DOUBT_COLUMNS if options.mode == "doubt" else ())
    how = {"mode": options.mode, "choice": options.choice, "encoder": encoder}
    with progress_bar("Simulating") as progress:
        results = simulate(tagger, corpus, **sizes, **how, resources=resources, progress=progress)
        rows = [_figures(result) for result in results]
    words, errors = (sum(row[key] for row in rows) for key in ("tagged_words", "errors"))
    if len(rows) < options.rounds:
        tagger_input.tell(f"The corpus ran out after round {len(rows)}.")
    if options.json:
        totals = {"tagged_words": words, "errors": errors, "accuracy": 1 - errors / words}
        settings = {**how, "tagger": options.tagger, "encoder": tagger.encoder_}
        print(json.dumps({**settings, **totals, "rounds": rows}, indent=2))
    else:
        print(*(f"{heading:>10}" for heading, _, _ in columns))
        for row in rows:
            cells = ("-" if row[key] is None else format(row[key], to) for _, key, to in columns)
            print(*(f"{cell:>10}" for cell in cells))
        print(f"In all: {1 - errors / words:.2%} of {words:,} words right, {errors:,} wrong.")


def _figures(result: Round) -> dict[str, Any]:
    every, known, unknown = result.score
    return {
        "round": result.number,
        "corpus_words": result.corpus,
        "trained_words": result.trained,
        "lexicon_size": result.lexicon,
        "tagged_words": every.words,
        "unknown_words": unknown.words,
        "errors": every.words - every.right,
        "accuracy": every.share,
        "known_accuracy": known.share,
        "unknown_accuracy": unknown.share,
        "calibration_error": result.calibration_error,
        "training_seconds": result.training_seconds,
        "checked_words": result.checked,
        "checked_share": None if result.checked is None else result.checked / every.words,
    }


def _at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"give a whole number from {least}, in digits alone")
        return int(text)

    return whole_number
