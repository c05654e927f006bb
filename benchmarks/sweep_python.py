"""The sweep's calls of the Python interface."""

import io
import subprocess
import sys

from annotator.formats.reading import read_file
from benchmarks.sweep_table import Timings
from benchmarks.sweep_text import Text
from taggers.catalog import make_tagger
from taggers.modelfile import load_model, save_model
from taggers.records import Sentence
from taggers.segmenter.segmenter import Segmenter


def call(text: Text, timings: Timings) -> None:
    timed, gold = timings.timing, text.sentences
    with timed("Python", "start, and make a tagger"):
        code = "from taggers.catalog import make_tagger; make_tagger()"
        subprocess.run([sys.executable, "-c", code], check=True)
    with timed("Python", "read_file"):
        bare = [Sentence([w.form for w in s.words]) for s in read_file(text.whole, tagged=True)]
    with timed("Python", "fit"):
        tagger = make_tagger().fit(gold)
    with timed("Python", "predict"):
        tagger.predict(bare)
    with timed("Python", "suggest"):
        tagger.suggest(bare)
    for sentence in gold[:20]:
        with timed("Python", "partial_fit, one sentence"):
            tagger.partial_fit([sentence])
    file = io.BytesIO()
    with timed("Python", "save_model"):
        save_model(tagger, file)
    with timed("Python", "load_model"):
        load_model(file)
    with timed("Python", "Segmenter.segment"):
        Segmenter().segment([" ".join(sentence.forms) for sentence in gold])
