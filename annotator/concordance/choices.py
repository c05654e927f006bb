"""The options of a page's lists. Django's widgets take a millisecond for every ten options."""

from collections.abc import Mapping
from html import escape
from typing import Any

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from annotator.tagsets.tree import TagTree


def options(choices: Mapping[str, Any], chosen: object = None) -> SafeString:
    selected = str(chosen or "")
    return SafeString(
        "".join(
            f'<option value="{escape(value)}"{" selected" * (value == selected)}>'
            f"{escape(str(label))}</option>"
            for value, label in choices.items()
        )
    )


def tag_choices(tree: TagTree) -> dict[str, str]:
    """The whole tree, at every level, after a first choice of any tag."""
    return {"": _("any")} | {
        str(node.id): "\N{EM SPACE}" * depth + f"{tree.code(node.id)} {node.name}"
        for node, depth in tree.walk()
    }


def tag_options(tree: TagTree, choices: Mapping[str, str], chosen: int | None) -> SafeString:
    """An old address may name a tag that has since been merged."""
    return options(choices, chosen and tree.resolve(chosen))
