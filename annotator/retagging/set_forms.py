"""A form for each change to the tag set as a whole."""

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotator.errors import Refusal
from annotator.formats import limits
from annotator.formats.errors import FormatError
from annotator.formats.tagset_files import read_tagset, write_tagset
from annotator.formats.tagsets import TagSetRecord, builtin_tagsets
from annotator.projects.access import memberships
from annotator.retagging.forms import ChangeForm, Lines, level_choices, text_area
from annotator.tagsets import editing
from annotator.tagsets.copying import Taking, tagset_record, take
from annotator.tagsets.deepening import deeper_set
from annotator.tagsets.draft import Draft
from annotator.tagsets.models import MAX_LEVELS


class CollapseLevelForm(ChangeForm):
    heading = _("Collapse a level")
    about = _("Its tags merge into their parents. To keep them, lower the working level instead.")
    needs_tag = False

    level = forms.TypedChoiceField(label=_("Level"), coerce=int)

    def prepare(self) -> None:
        self.offer("level", level_choices(self.draft)[:0:-1])

    def apply(self, draft: Draft) -> str:
        editing.collapse_level(draft, self.cleaned_data["level"])
        return f"Collapsed level {self.cleaned_data['level']} of the tag set."


class CollapseRareForm(ChangeForm):
    heading = _("Collapse rare tags")
    about = _("Each merges into its parent. A tag that has no parent stays.")
    needs_tag = False

    fewer_than = forms.IntegerField(label=_("With fewer gold words than"), min_value=1, initial=5)

    def apply(self, draft: Draft) -> str:
        editing.collapse_rare(draft, self.cleaned_data["fewer_than"])
        return f"Collapsed the tags with fewer than {self.cleaned_data['fewer_than']} gold words."


class LevelsForm(ChangeForm):
    heading = _("Levels and title")
    button = _("Save changes")
    needs_tag = always_previewed = False

    working_level = forms.TypedChoiceField(
        label=_("Working level"),
        coerce=int,
        help_text=_("The grid offers, and the tagger learns, the tags down to this level."),
    )
    levels = Lines(label=_("The levels’ names, one to a line"), widget=text_area(4))
    separator = forms.RegexField(
        r"\A[^\s0-9A-Za-z]\Z",
        label=_("Separator of compound tags"),
        required=False,
        help_text=_("Such as _ for RBW_CCP. Leave it empty to have no compounds."),
        error_messages={"invalid": _("Give one character that is no letter or digit.")},
    )
    title = forms.CharField(label=_("Title"), required=False, max_length=200)
    credit = forms.CharField(label=_("Credit"), required=False, widget=text_area(2))

    def prepare(self) -> None:
        self.offer("working_level", level_choices(self.draft))
        self.edit(self.draft.tagset)

    def clean_levels(self) -> list[str]:
        if len(self.cleaned_data["levels"]) > MAX_LEVELS:
            raise forms.ValidationError(_("Name at most %d levels.") % MAX_LEVELS)
        return list(self.cleaned_data["levels"])

    def apply(self, draft: Draft) -> str:
        vars(draft.tagset).update(edited := self.edited())
        if "working_level" in edited:
            return f"Set the working level to {draft.tagset.working_level}."
        return "Changed the tag set’s settings."


class DeepenForm(ChangeForm):
    heading = _("Go a level deeper")
    about = _(
        "Every word keeps its tag. Those that can have a finer one wait for you to choose it."
    )
    needs_tag = False

    def apply(self, draft: Draft) -> str:
        if not (record := deeper_set(draft.project, draft.tree_before)):
            raise Refusal(gettext("No built-in set has a deeper level for these tags."))
        take(draft, record, Taking.ADD)
        draft.tagset.working_level = max(draft.tagset.working_level, record.working_level)
        return f"Went to level {record.working_level}, with tags from “{record.title}”."


class ImportForm(ChangeForm):
    heading = _("Import or copy tags")
    about = _("Tags are matched by their codes, so every word keeps its tag.")
    needs_tag = False

    source = forms.ChoiceField(label=_("From"), required=False)
    file = forms.FileField(
        label=_("File"),
        required=False,
        help_text=_("JSON, CSV or Excel, with a row for each tag under a heading “code”."),
    )
    taking = forms.TypedChoiceField(
        label=_("What to take"),
        coerce=Taking,
        initial=Taking.ADD,
        widget=forms.RadioSelect,
        choices=[
            (Taking.ADD, _("Only the tags that this project lacks")),
            (Taking.UPDATE, _("Also the places and descriptions of those that it has")),
            (Taking.REPLACE, _("All of it. Delete the others, or retire them if they are in use")),
        ],
    )
    # A browser does not send a file again after the preview, so its tags come back in here.
    carried = forms.CharField(required=False, widget=forms.HiddenInput)

    def prepare(self) -> None:
        others = memberships(self.member.user).exclude(pk=self.member.pk)
        self.projects = {f"project {other.project.slug}": other.project for other in others}
        builtin = [(name, record.title) for name, record in builtin_tagsets().items()]
        projects = [(key, project.name) for key, project in self.projects.items()]
        groups = [(_("Built in"), builtin), (_("Your other projects"), projects)]
        self.offer("source", [("", _("A file")), *(group for group in groups if group[1])])

    def clean(self) -> None:
        try:
            if not self.errors:
                self.record = self._record()
        except FormatError as error:
            raise forms.ValidationError(error.describe(gettext)) from error

    def _record(self) -> TagSetRecord:
        source, file, carried = (self.cleaned_data[name] for name in ("source", "file", "carried"))
        if source and file:
            raise forms.ValidationError(_("Choose either a file or a tag set, not both."))
        if source in self.projects:
            return tagset_record(self.projects[source])
        if source:
            return builtin_tagsets()[source]
        if file:
            limits.check_file_size(file.size, file.name)
            record = read_tagset(file.read(), file.name, language=self.member.project.language)
            self.data["carried"] = write_tagset(record, "json").decode()  # type: ignore[index]
            return record
        if not carried:
            raise forms.ValidationError(_("Choose a file, or a tag set to copy."))
        return read_tagset(carried.encode(), "tags.json")

    def apply(self, draft: Draft) -> str:
        take(draft, self.record, self.cleaned_data["taking"])
        return f"Took tags from “{self.record.title}”."
