"""Six rounds of real Khmer, through a running server's own pages and requests."""

import re
import sqlite3
from contextlib import closing
from itertools import chain

from benchmarks.server import Server
from benchmarks.visitor import Visitor, sentences_on, tag_keys_on
from taggers.folding import fold

CRFSUITE_PERCENT = 95.1
# The grid sends one. More make the run quicker, by the same request.
SENTENCES_IN_A_WRITE = 8


def take(sentences, words):
    count = 0
    for index, sentence in enumerate(sentences, 1):
        count += len(sentence)
        if count >= words:
            return sentences[:index]
    raise AssertionError("the corpus is too short")


def test_six_khmer_rounds(corpora, tmp_path):
    lines = (corpora / "published" / "km_khpos-train.txt").read_text("utf-8").splitlines()
    truth = [[tuple(item.rsplit("/", 1)) for item in line.split()] for line in lines]
    done = len(take(truth, 20_000))
    text = "\n".join(" ".join(form for form, _ in sentence) for sentence in truth[done:])
    with Server(tmp_path) as server:
        lead = Visitor(server.address)
        lead.sign_up(server.first_account_link(), "lead")
        project = lead.create_project(name="Khmer", language="km", tagset="khmer-khpos")
        lead.upload(project, "gold.txt", "\n".join(lines[:done]).encode(), "gold")
        lead.upload(project, "text.txt", text.encode(), "text")

        expected = []
        for number in range(1, 7):
            batch = take(truth[done:], 10_000)
            pretags = frozen_pretags(server, number)
            expected.append(count_round(number, truth[:done], batch, pretags))
            correct_batch(lead, project, truth, done + len(batch))
            done += len(batch)
            lead.wait(project)

        body = lead.get(f"{project}rounds/").text.split("<tbody>")[1].split("</tbody>")[0]
        logged = [re.sub("<[^>]+>", " ", row).split()[1:9] for row in body.split("<tr>")[1:]]
        exported = lead.get(f"{project}export/download/", format="inline").text

    assert logged == expected
    assert [line.split() for line in exported.splitlines()] == [x.split() for x in lines[:done]]
    mean = sum(float(row[5].rstrip("%")) for row in logged) / 6
    print(*logged, f"mean accuracy {mean:.2f}%", sep="\n")
    assert mean >= CRFSUITE_PERCENT


def frozen_pretags(server, number):
    """Taken before any correction. The pages cannot give them: their suggestions keep learning."""
    with closing(sqlite3.connect(server.home / "tagloop.sqlite3")) as database:
        rows = database.execute(
            "SELECT code FROM rounds_roundword word"
            " JOIN rounds_round round ON round.id = round_id"
            " JOIN tagsets_tag tag ON tag.id = pretag_id WHERE number = ? ORDER BY token_id",
            [number],
        )
        return [code for (code,) in rows]


def count_round(number, trained, batch, pretags):
    lexicon = {fold(form) for sentence in trained for form, _ in sentence}
    words = [word for sentence in batch for word in sentence]
    marks = [
        (fold(form) in lexicon, tag == pre) for (form, tag), pre in zip(words, pretags, strict=True)
    ]
    seen = sum(map(len, trained))
    groups = [[right for known, right in marks if known in kinds] for kinds in ((0, 1), (1,), (0,))]
    return [
        *(f"{n:,}" for n in (number, seen + len(words), seen, len(lexicon), len(words))),
        # The page gives one decimal for fewer than 2,000 words.
        *(f"{100 * sum(g) / len(g):.{1 if len(g) < 2000 else 2}f}%" for g in groups),
    ]


def correct_batch(lead, project, truth, last_sentence):
    number = 0
    while number < last_sentence:
        page = lead.post(f"{project}continue/").text
        keys = tag_keys_on(page)
        sentences = []
        for number, words in sentences_on(page).items():
            forms, tags = zip(*truth[number - 1], strict=True)
            assert tuple(word.form for word in words) == forms
            # A few sentences are blind, and show no suggestions at all.
            assert {word.state for word in words} in ({"suggested"}, {"blank"})
            sentences.append((words, [keys[tag] for tag in tags]))
        for start in range(0, len(sentences), SENTENCES_IN_A_WRITE):
            words, tags = zip(*sentences[start : start + SENTENCES_IN_A_WRITE], strict=True)
            result = lead.confirm(project, [*chain(*words)], [*chain(*tags)])
            assert (result["conflicts"], result["lost"]) == ([], [])
    assert number == last_sentence
