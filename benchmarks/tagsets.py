"""Changing a tag set in use: a large merge beside saves, page costs, and suggestions."""

import os
import re
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path
from statistics import mean, median

from annotator.formats.tagsets import builtin_tagsets
from annotator.languages.profiles import language_for
from annotator.retagging.ranking import Choice, Lesson, Use, feature_values, rank, uses_in
from benchmarks.corpora import read_corpus
from benchmarks.server import Server
from benchmarks.targets import Targets
from benchmarks.visitor import Visitor, sentences_on, tag_keys_on
from taggers.folding import fold

MERGED = 100_000
PARENTS = {"NOUN": "NNC", "PROPN": "NNP", "PRON": "PRP"}
# The treebank tells apart cases that have one ending, and so one tag.
SAME_ENDING = {"Loc": "Gen", "Ine": "Gen", "Abl": "Ins"}
# Distinctions in real corpora, to be learnt as if a lead had just split their common parent.
SPLITS = (("fa_perdt", "N_(?:ANM|IANM)"), ("km_khpos", "NN|PN"), ("gd_arcosg", "Nc[sp][mf][ndgv]"))
DECISIONS = (10, 50, 300)
ASKED = 2000


def main(arguments: Sequence[str]) -> int:
    targets = Targets()
    _suffix_rules(targets)
    for corpus, pattern in SPLITS:
        _learning(targets, corpus, pattern)
    with tempfile.TemporaryDirectory() as home, Server(Path(home)) as server:
        lead = Visitor(server.address)
        lead.sign_up(server.first_account_link(), "lead")
        small, large = (_project(lead, words) for words in (MERGED // 10, MERGED))
        _merge_beside_saves(targets, lead, large)
        _pages(targets, lead, small, large)
    return targets.close()


def _suffix_rules(targets: Targets) -> None:
    """The first suggestion for each noun and pronoun of the treebank, with nothing confirmed."""
    path = Path(os.environ.get("TAGLOOP_CORPORA", "")) / "published" / "si_stb-ud-test.conllu"
    if not path.is_file():
        targets.not_measured("Suffix rules", f"there is no {path}")
        return
    lines = path.read_text("utf-8").splitlines()
    rows = [cells for line in lines if len(cells := line.split("\t")) == 10]
    endings, tags = language_for("si").endings, builtin_tagsets()["sinhala-level3"].tags
    pairs = []
    for upos, parent in PARENTS.items():
        choices = [Choice([t.code], t.features, endings[upos]) for t in tags if t.parent == parent]
        words = [row for row in rows if row[3] == upos]
        ranked = rank(choices, [], [Use(fold(row[1])) for row in words])
        for row, shares in zip(words, ranked, strict=True):
            best = choices[shares.index(max(shares))]
            pairs.append((feature_values(row[5]), feature_values(best.features)))
    for feature, constant in (("Case", {"Nom", "Acc"}), ("Number", {"Sing"})):
        both = [
            (gold[feature], given[feature])
            for gold, given in pairs
            if feature in gold and feature in given
        ]
        exact = mean(bool(gold & given) for gold, given in both)
        golds = [{SAME_ENDING.get(value, value) for value in gold} for gold, _given in both]
        right = mean(bool(gold & given) for gold, (_, given) in zip(golds, both, strict=True))
        print(f"{feature}: {len(both)} words; {exact:.3f} with the treebank's own values")
        baseline = mean(bool(gold & constant) for gold in golds)
        targets.at_least(f"{feature} by suffix rules, against a constant guess", right, baseline)


def _learning(targets: Targets, corpus: str, pattern: str) -> None:
    """Decide the first words of the queue, and score the suggestions for its last ones."""
    queue = []
    for sentence in read_corpus(corpus):
        tags = [tag or "" for tag in sentence.tags or ()]
        coarse = ["split" if re.fullmatch(pattern, tag) else tag for tag in tags]
        uses = uses_in(list(zip(map(fold, sentence.forms), coarse, strict=True)))
        queue += [pair for pair in zip(uses, tags, strict=True) if re.fullmatch(pattern, pair[1])]
    names = sorted({tag for _use, tag in queue})
    asked = queue[-ASKED:]
    scores = []
    for decisions in DECISIONS:
        lessons = [Lesson(use, names.index(tag)) for use, tag in queue[:decisions]]
        ranked = rank([Choice([name]) for name in names], lessons, [use for use, _tag in asked])
        given = [names[shares.index(max(shares))] for shares in ranked]
        scores.append(mean(one == tag for one, (_use, tag) in zip(given, asked, strict=True)))
    print(
        f"{corpus}, {len(names)} tags, after {DECISIONS} decisions: {[f'{s:.3f}' for s in scores]}"
    )
    commonest = max(Counter(tag for _use, tag in asked).values()) / len(asked)
    targets.at_least(f"A split in {corpus}, against its commonest tag", scores[-1], commonest)


def _project(lead: Visitor, nouns: int) -> str:
    """Real Sinhala nouns, numbered so that the vocabulary grows too. Each tag has `nouns` words."""
    sentences = read_corpus("si_moratuwa")
    forms = cycle(
        f for s in sentences for f, t in zip(s.forms, s.tags or (), strict=True) if t == "NNC"
    )
    lines = (
        "".join(f"{n // 500}{next(forms)}\t{tag}\n" for tag in ["NNJ", "NNC"] * 10)
        for n in range(nouns // 10)
    )
    project = lead.create_project(name=f"{nouns}", language="si", tagset="sinhala-level2")
    lead.upload(project, "gold.tsv", "\n".join(lines).encode(), "gold")
    return project


def _change(lead: Visitor, address: str, **fields: str) -> str:
    preview = lead.post(address, data=fields).text
    seen = re.findall(r'name="seen" value="(\w+)"', preview)[0]
    return lead.post(address, data={**fields, "seen": seen}).text


def _keys(lead: Visitor, project: str) -> dict[str, str]:
    return tag_keys_on(lead.get(f"{project}questions/").text)


def _merge_beside_saves(targets: Targets, lead: Visitor, project: str) -> None:
    """One person saves without a pause, with the very tag that is merged away meanwhile."""
    _change(lead, f"{project}tags/change/import/", source="sinhala-level3", taking="add")
    keys = _keys(lead, project)
    page = lead.get(f"{project}tags/{keys['NNC']}/review/").text
    word = next(iter(sentences_on(page).values()))[0]
    seconds, failures, merging = [], 0, True

    def save() -> None:
        nonlocal failures
        for version, code in enumerate(cycle(("JJ", "NNJ")), word.version):
            start = time.perf_counter()
            result = lead.confirm(project, [word._replace(version=version)], [keys[code]])
            seconds.append(time.perf_counter() - start)
            failures += any(result.get(name) for name in ("refused", "conflicts", "lost"))
            if not merging and code == "NNJ":
                return

    with ThreadPoolExecutor(1) as pool:
        saving = pool.submit(save)
        try:
            start = time.perf_counter()
            page = _change(lead, f"{project}tags/change/merge/?tag={keys['NNJ']}", into=keys["NCV"])
            merged = time.perf_counter()
            moved = lead.get(f"{project}tags/", tag=keys["NCV"]).text
            undoing = time.perf_counter()
            lead.post(re.findall(r'action="([^"]+/tags/undo/\d+/)"', page)[0])
            undone = time.perf_counter()
        finally:
            merging = False
        saving.result()
    words = int(re.findall(r"gold words: ([\d,]+)", moved)[0].replace(",", ""))
    # The word that is being saved over and over may have the other tag just then.
    targets.at_least("Annotations that the merge moved", words + 1, MERGED, form=",")
    targets.at_most("Seconds to preview, merge and show the result", merged - start, 5, 1)
    targets.at_most("Seconds to undo it", undone - undoing, 5, 1)
    targets.at_most(f"Failed saves, of {len(seconds)} meanwhile", failures, 0, form="d")
    targets.at_most("Seconds for the slowest of them", max(seconds), 2, 0.5)


def _pages(targets: Targets, lead: Visitor, small: str, large: str) -> None:
    _change(lead, f"{small}tags/change/import/", source="sinhala-level3", taking="add")
    pages = {
        "Editor": "",
        "Booklet": "booklet/",
        "Queue": "{}/review/",
        "Words": "{}/review/words/",
    }
    addresses = {}
    for project in (small, large):
        noun = _keys(lead, project)["NNC"]
        addresses[project] = {n: f"{project}tags/{p.format(noun)}" for n, p in pages.items()}
        # Some decisions, for the queue to learn from.
        for _page in range(10):
            for words in sentences_on(lead.get(addresses[project]["Queue"]).text).values():
                lead.confirm(project, words, [word.tag for word in words])
        lead.wait(project)
    for name in pages:
        few, many = (_timed(lead.get, addresses[project][name]) for project in (small, large))
        targets.at_most(f"{name}, ms", many * 1000, 100, form=".0f")
        targets.at_most(f"{name}, growth for ten times the words", many / few, 2, form=".2f")


def _timed(get: Callable[[str], object], address: str) -> float:
    seconds = []
    for _run in range(7):
        start = time.perf_counter()
        get(address)
        seconds.append(time.perf_counter() - start)
    return median(seconds)
