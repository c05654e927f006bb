"""Cross-validate taggers on gold files, and print their accuracy, times and learning curves."""

import argparse
import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial

from annotator.commands import tagger_input, tagger_resources
from annotator.commands.progress import progress_bar
from annotator.errors import Refusal
from taggers import catalog
from taggers.comparison.cross_validation import FOLDS, compare
from taggers.comparison.results import MORE_WORDS, Comparison, Estimate

_MOST_FOLDS = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="tagged text")
    add(
        "--tagger",
        action="append",
        metavar="NAME[,SWITCH=VALUE...]",
        help=f"one to compare, such as svm,window=5; by default all: {', '.join(catalog.NAMES)}",
    )
    add("--folds", type=int, default=FOLDS, help="the number of parts to divide the gold into")
    add("--json", action="store_true", help="print JSON, not tables")
    add("--encoder", metavar="NAME", help=f"for the {catalog.DEFAULT} tagger, as in tagloop train")
    add("--column", choices=("upos", "xpos"), help="the CoNLL-U column to read tags from")
    tagger_input.add_reading_arguments(parser)
    tagger_resources.add_arguments(parser)


def run(options: argparse.Namespace) -> None:
    if not 2 <= options.folds <= _MOST_FOLDS:
        raise Refusal(f"Give --folds a number from 2 to {_MOST_FOLDS}.")
    taggers = {}
    for wanted in options.tagger or catalog.NAMES:
        name, *settings = wanted.split(",")
        taggers[wanted] = partial(tagger_resources.tagger_with, name, settings)
    # Made once now, so that a mistake shows before any long work.
    names = {make().name for make in taggers.values()}
    if options.encoder and catalog.DEFAULT not in names:
        raise Refusal(f"Only the {catalog.DEFAULT} tagger uses an encoder. Add it, or drop that.")
    gold = tagger_input.read_gold(options.files, options)
    resources = tagger_resources.read_resources(options, gold)
    encoder = options.encoder and tagger_input.ready_encoder(options.encoder)
    gold = tagger_input.with_vectors(gold, encoder) if encoder else gold
    resources = replace(resources, encoder=encoder)
    with progress_bar("Comparing") as progress:
        comparison = compare(
            taggers, gold, resources=resources, folds=options.folds, progress=progress
        )
    if options.json:
        print(json.dumps(asdict(comparison), indent=2, ensure_ascii=False))
    else:
        _print_tables(comparison)


def _print_tables(comparison: Comparison) -> None:
    results = comparison.results
    best = results[0]
    print(
        f"Percent right, with 95% intervals, on {best.overall.words:,} of {comparison.words:,} "
        f"words in {comparison.folds_run} of {comparison.folds} folds."
    )
    kinds = ("overall", "known", "ambiguous", "unknown")
    _table(
        ["Tagger", "All", "Known", "Known, ambiguous", "Unknown", "Train s", "Tag s"],
        *(
            [
                result.name,
                *(_with_interval(getattr(result, kind)) for kind in kinds),
                f"{result.training_seconds:.2f}",
                f"{result.tagging_seconds:.2f}",
            ]
            for result in results
        ),
        ["Words", *(f"{getattr(best, kind).words:,}" for kind in kinds), "", f"{MORE_WORDS:,}"],
    )
    rivals = ", ".join(result.name for result in results[1:] if result.rivals_best)
    print(f"\nMost accurate: {best.name}." + (f" Within chance of it: {rivals}." if rivals else ""))
    _table(
        ["Trained on", *(f"{size:,}" for size in comparison.sizes), f"{MORE_WORDS:,} more"],
        *(
            [result.name, *(f"{p.percent:.2f}" for p in result.curve), f"{result.gain:+.1f}"]
            for result in results
        ),
    )
    if comparison.forecast_is_rough:
        print("With so little gold, the last column is a rough guess.")
    _table(
        ["Tag", "Words", *(result.name for result in results)],
        *(
            [tag, f"{row[0].words:,}", *(_with_interval(cell, 0) for cell in row)]
            for tag, row in comparison.by_tag
        ),
    )


def _with_interval(estimate: Estimate, places: int = 2) -> str:
    if not estimate.words:
        return "-"
    return "{:.{n}f} ({:.{n}f}-{:.{n}f})".format(
        estimate.percent, estimate.low, estimate.high, n=places
    )


def _table(*rows: Sequence[str]) -> None:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    print()
    for heading, *cells in rows:
        print(heading.ljust(first), *map(str.rjust, cells, widths), sep="  ")
