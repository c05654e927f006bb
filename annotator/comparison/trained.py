"""A round's model outside its round: as a file for `tagloop tag`, and on pasted text.

A child process loads the model and its encoder. In the web process they would make saves wait for
the interpreter's lock, and keep their memory for good.
"""

from concurrent.futures import BrokenExecutor
from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from annotator import paths
from annotator.comparison.child import call_in_child
from annotator.comparison.records import Model, NotLoaded, Tagged
from annotator.errors import Refusal
from annotator.formats.reading import read_bytes
from annotator.rounds.models import Round
from annotator.tagsets.tree import TagTree
from taggers.encoder import is_prepared
from taggers.errors import TaggerError


def model_file(round_: Round) -> bytes:
    content: bytes = _in_child("rewritten", round_)
    return content


def tag_text(round_: Round, text: str) -> list[list[Tagged]]:
    """The text is cut into words as `tagloop tag --raw` cuts it. The corpus is left as it is."""
    if round_.encoder and not is_prepared(round_.encoder, paths.encoders()):
        raise Refusal(
            _(
                "This model needs an encoder that this computer does not have. "
                "Try again when the next round has opened."
            )
        )
    language = round_.project.language
    read = read_bytes(text.encode(), _("The text"), tagged=False, format="text", language=language)
    words: list[list[Tagged]] = _in_child("tagged", round_, list(read), paths.encoders())
    return words


def _in_child(function: str, round_: Round, *arguments: object) -> Any:
    tree = TagTree.of(round_.project)
    codes = tuple((str(tag), tree.code(tag)) for tag in tree.nodes)
    model = Model(str(round_.model.name), codes, round_.project.language_code)
    call = partial(call_in_child, f"annotator.comparison.model_process.{function}", model)
    try:
        with round_.model.open("rb") as file:
            try:
                return call(None, *arguments)
            except NotLoaded:
                return call(file.read(), *arguments)
    except (OSError, TaggerError) as error:
        raise Refusal(
            _("This model's file is missing or damaged. The next round trains a new one.")
        ) from error
    except BrokenExecutor as error:
        raise Refusal(
            _("The model was stopped, perhaps for want of memory. Please try again.")
        ) from error
