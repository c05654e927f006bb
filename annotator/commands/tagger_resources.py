"""What a command may tell a tagger besides its gold: switches, a lexicon, open classes, affixes."""

import argparse
from collections.abc import Collection, Sequence
from pathlib import Path

from annotator.errors import Refusal
from annotator.formats.source import Source
from annotator.formats.tagsets import builtin_tagsets
from annotator.formats.treetagger import read_lexicon, read_open_classes
from annotator.languages.profiles import Language, language_for
from taggers import catalog
from taggers.base import Tagger
from taggers.records import Resources, Sentence

_KINDS = ("prefix", "infix", "suffix")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for option, help_ in (
        ("--lexicon", "a word a line, with the tags that it can have"),
        ("--open-classes", "the tags that a new word can have, with spaces between"),
        ("--affixes", "an affix a line, then prefix, infix or suffix; by default the language's"),
    ):
        parser.add_argument(option, type=Path, metavar="FILE", help=help_)


def add_switches(parser: argparse.ArgumentParser) -> None:
    offered = (
        f"{name}: " + ", ".join(f"{switch}={'|'.join(values)}" for switch, values in own.items())
        for name in catalog.NAMES
        if (own := catalog.switches_of(name))
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="SWITCH=VALUE",
        help=f"the first value is the default. {'; '.join(offered)}",
    )


def chosen_tagger(options: argparse.Namespace) -> Tagger:
    return tagger_with(options.tagger, options.set)


def tagger_with(name: str, settings: Sequence[str]) -> Tagger:
    switches = {}
    for setting in settings:
        switch, equals, value = setting.partition("=")
        if not equals:
            raise Refusal(f"“{setting}” has no value. Write a switch like this: window=5.")
        switches[switch.strip()] = value.strip()
    return catalog.make_tagger(name, **switches)


def read_resources(
    options: argparse.Namespace, gold: Sequence[Sentence], encoder: str | None = None
) -> Resources:
    language = language_for(options.language) if options.language else None
    tags = {tag for sentence in gold for tag in sentence.tags or () if tag is not None}
    lexicon: dict[str, list[str]] = {}
    if path := options.lexicon:
        with path.open("rb") as file:
            entries = read_lexicon(file, str(path), language=language, known_tags=tags)
            lexicon = {entry.form: list(entry.tags) for entry in entries}
    affixes: Sequence[tuple[str, str]] = language.affixes if language else ()
    return Resources(
        lexicon=lexicon,
        open_classes=_open_classes(options.open_classes, tags.union(*lexicon.values())),
        affixes=_affixes(options.affixes, language) if options.affixes else affixes,
        # The default tagger has no use for them, and reading the tag sets takes a while.
        nouns=_nouns(tags) if options.tagger != catalog.DEFAULT else frozenset(),
        encoder=encoder,
    )


def _open_classes(path: Path | None, tags: Collection[str]) -> frozenset[str]:
    if not path:
        return frozenset()
    with path.open("rb") as file:
        listed = read_open_classes(file, str(path))
    if strange := [tag for tag in listed if tag not in tags]:
        raise Refusal(
            f"{path}: no word in the gold or the lexicon has the tag “{strange[0][:40]}”. "
            "Correct it or take it out, and put only spaces between the tags."
        )
    return frozenset(listed)


def _affixes(path: Path, language: Language | None) -> list[tuple[str, str]]:
    with path.open("rb") as file:
        source = Source(file, str(path), given_language=language)
        lines = list(source.lines())
    affixes = []
    for number, line in enumerate(lines, 1):
        match line.lower().split():
            case [] | ["affix", "kind"]:
                pass
            case [form, kind] if kind in _KINDS:
                # Grammars write mag-, -um- and -an.
                affixes.append((form.strip("-"), kind))
            case _:
                raise Refusal(
                    f"{path}, line {number}: this is not an affix and its kind. "
                    f"Write the affix, a tab, and one of {', '.join(_KINDS)}."
                )
    if not affixes:
        raise source.empty()
    return affixes


def _nouns(tags: set[str]) -> frozenset[str]:
    """Those of the built-in tag set that has most of these tags, if it has more than half."""
    sets = [tagset.universal() for tagset in builtin_tagsets().values()]
    nearest = max(sets, key=lambda codes: len(tags & codes.keys()))
    if 2 * len(tags & nearest.keys()) <= len(tags):
        return frozenset()
    return frozenset(code for code, (upos, _) in nearest.items() if upos == "NOUN")
