"""The long lists of a page, as HTML. Templates and widgets take far longer."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from annotator.concordance.lines import Line
from annotator.projects.models import Project
from annotator.tagsets.tree import TagTree


def lines_html(project: Project, lines: Iterable[Line]) -> SafeString:
    """To the grid's scripts, each is a sentence of one word, as in templates/grid/sentence.html."""
    direction, language = project.language.direction, escape(project.language_code)
    html = []
    for row, word, before, after in lines:
        finished = word.state not in ("blank", "suggested")
        flags = " finished" * finished + " unusable" * row.unusable + " parsed" * row.parsed
        html.append(
            f'<div class="sentence line{flags}" data-layer="{row.layer:d}"'
            f' data-sentence="{row.id}" dir="{direction}" lang="{language}">'
            f'<span class="sentence-number">{row.number}</span>'
            f'<span class="text before"><bdi dir="{direction}">{escape(before)}</bdi></span>'
            f'<span class="words">{word.html()}</span>'
            f'<span class="text after"><bdi dir="{direction}">{escape(after)}</bdi></span></div>'
        )
    return SafeString("\n".join(html))


def ticks_html(project: Project, lines: Iterable[Line], *, ticked: bool, by: bool) -> SafeString:
    """The lines of a preview, each with a box to tick, and with `by` who decided its word."""
    direction = project.language.direction
    html = []
    for row, word, before, after in lines:
        author = f' <bdi class="help">{escape(word.by)}</bdi>' if by else ""
        html.append(
            f'<label class="line"><input type="checkbox" value="{word.token}"'
            f' data-version="{word.version}" data-layer="{row.layer:d}" data-state="{word.state}"'
            f' data-tag="{escape(word.tag)}" data-ranked="{escape(word.ranked)}"'
            f"{' checked' * ticked}>"
            f' <span class="text before"><bdi dir="{direction}">{escape(before)}</bdi></span>'
            f' <span class="keyword"><mark class="text"><bdi>{escape(word.form)}</bdi></mark>'
            f' <bdi class="code">{escape(word.code)}</bdi>{author}</span>'
            f' <span class="text after"><bdi dir="{direction}">{escape(after)}</bdi></span></label>'
        )
    return SafeString("\n".join(html))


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
