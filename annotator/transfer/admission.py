"""Comparing surveyed files with the project: what it has already, and which tags it lacks."""

from collections.abc import Collection

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotator.corpus.visibility import visible_documents
from annotator.database.bulk import chunks
from annotator.errors import Refusal
from annotator.formats.errors import FormatError
from annotator.languages.legacy_fonts import LEGACY_FONTS
from annotator.languages.profiles import is_written_in, profiles
from annotator.projects.models import Project
from annotator.tagsets.tree import TagTree
from annotator.transfer.survey import OPEN_CLASSES, Options, Survey

OTHER_TAGS_NAMED = 8


def titles_by_digest(project: Project, digests: Collection[str], *, gold: bool) -> dict[str, str]:
    documents = visible_documents(project).filter(came_as_gold=gold).values_list("sha256", "title")
    return dict(row for chunk in chunks(digests) for row in documents.filter(sha256__in=chunk))


def repeats(project: Project, found: Survey, options: Options) -> dict[int, str]:
    """By a file's index, the name of what has the same words: in the project, or beside it."""
    known = titles_by_digest(project, [file.digest for file in found.files], gold=options.as_gold)
    in_force = project.actions.filter(kind="import", staged=False, undone_by=None)
    for details in in_force.filter(details__has_key="lexicons").values_list("details", flat=True):
        known |= details["lexicons"]
    repeated = {}
    for index, file in enumerate(found.files):
        if file.digest in known and file.format != OPEN_CLASSES:
            repeated[index] = known[file.digest]
        known.setdefault(file.digest, file.name)
    return repeated


def notices_for(project: Project, found: Survey, options: Options) -> list[str]:
    """Of the reading, of another script, and of gold that is here as text, or the reverse."""
    digests = [file.digest for file in found.files]
    others = titles_by_digest(project, digests, gold=not options.as_gold)
    message = _("%(file)s has the same words as “%(title)s”, which came in another way.")
    twins = [
        message % {"file": file.name, "title": others[file.digest]}
        for file in found.files
        if file.digest in others
    ]
    return _about_scripts(project, found) + found.notices + twins


def awaits_script(project: Project) -> bool:
    """A language without a profile takes the script of its first import."""
    return not project.script and project.language not in profiles()


def _about_scripts(project: Project, found: Survey) -> list[str]:
    language = project.language
    others = [f for f in found.files if f.script and not is_written_in(language, f.script)]
    if not others or awaits_script(project):
        return []
    message = _("%(file)s is not in the script of this project's language, %(language)s.")
    has_font = any(font.language == language.code for font in LEGACY_FONTS.values())
    return [
        f"{message % {'file': file.name, 'language': language.name}} "
        + (
            _("If it was typed in a legacy font, name the font. Otherwise, check the file.")
            if has_font and file.script == "Latn"
            else _("Check that it is the right file, and the right project.")
        )
        for file in others
    ]


def files_to_skip(project: Project, found: Survey, options: Options) -> Collection[int]:
    repeated = {} if options.again else repeats(project, found, options)
    if repeated and not (options.skip_repeats and len(repeated) < len(found.files)):
        index, title = next(iter(repeated.items()))
        raise FormatError(
            gettext_noop(
                "Its words are imported already, or are in this import twice: see “%(title)s”."
            ),
            gettext_noop("Leave it out (--skip-repeats), or choose to import it again (--again)."),
            found.files[index].name,
            title=title,
        )
    return repeated


def unknown_tags(tree: TagTree, found: Survey) -> list[str]:
    """In the order in which they occur."""
    return [code for code in found.tags if not tree.parts_of(code)]


def chosen_codes(tree: TagTree, found: Survey, options: Options) -> dict[str, str | None]:
    """The code that each one in the files becomes. Those that the tree lacks are to be added."""
    for code, target in options.tag_map.items():
        if target not in (None, code) and not tree.parts_of(target or ""):
            raise Refusal(
                _("“%(tag)s” cannot become “%(target)s”, which is not in the project's tag set.")
                % {"tag": code, "target": target}
            )
    undecided = [code for code in unknown_tags(tree, found) if code not in options.tag_map]
    # An empty tag set is waiting for just these tags.
    if undecided and tree.by_code and not options.add_tags:
        raise Refusal(_about_unknown(found, undecided))
    return {code: options.tag_map.get(code, code) for code in found.tags}


def _about_unknown(found: Survey, unknown: list[str]) -> str:
    first = found.tags[unknown[0]]
    message = FormatError(
        gettext_noop("The tag “%(tag)s” is not in the project's tag set."),
        gettext_noop("Add it (--add-tags), map it (--map), or leave its words untagged (--untag)."),
        first.file,
        first.line,
        tag=unknown[0],
    ).describe(_)
    if others := unknown[1:]:
        message += " " + _("Other unknown tags (%(count)s): %(tags)s.") % {
            "count": intcomma(len(others)),
            "tags": ", ".join(others[:OTHER_TAGS_NAMED]),
        }
    return message
