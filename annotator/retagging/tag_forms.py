"""A form for each change to one tag."""

import re

from django import forms
from django.utils.translation import gettext_lazy as _

from annotator.formats.records import UNIVERSAL_TAGS
from annotator.formats.tagset_files import FEATURES
from annotator.retagging.forms import ChangeForm, Lines, level_choices, text_area
from annotator.tagsets import editing
from annotator.tagsets.draft import Draft
from annotator.tagsets.models import MAX_CODE_LENGTH

GREY = "#78716c"


class AddForm(ChangeForm):
    heading = _("Add a tag")
    button = _("Add this tag")
    needs_tag = always_previewed = False

    code = forms.RegexField(
        r"\A\S+\Z",
        label=_("Code"),
        max_length=MAX_CODE_LENGTH,
        strip=True,
        error_messages={"invalid": _("A code has no spaces. Write it like this: NN.")},
    )
    name = forms.CharField(label=_("Name in English"), required=False, max_length=500)
    local_name = forms.CharField(
        label=_("Name in the language"),
        required=False,
        max_length=500,
        widget=forms.TextInput({"dir": "auto"}),
    )
    guideline = forms.CharField(label=_("Guideline"), required=False, widget=text_area(3))
    examples = Lines(label=_("Examples, one to a line"), required=False, widget=text_area(2))
    upos = forms.ChoiceField(
        label=_("Universal tag"),
        required=False,
        choices=[(tag, tag) for tag in ("", *sorted(UNIVERSAL_TAGS))],
    )
    features = forms.RegexField(
        rf"\A(?:{FEATURES})\Z",
        label=_("Universal features"),
        required=False,
        strip=True,
        error_messages={"invalid": _("Write them like this: Case=Dat|Number=Sing.")},
    )
    colour = forms.RegexField(
        r"\A#[0-9a-f]{6}\Z", label=_("Colour"), required=False, widget=forms.ColorInput
    )
    open_class = forms.BooleanField(label=_("Open class: new words can have it"), required=False)

    def prepare(self) -> None:
        self.initial = {name: getattr(self.tag, name) for name in editing.INHERITED}
        self.initial["colour"] = self.tag.colour or GREY

    def clean_guideline(self) -> str:
        return str(self.cleaned_data["guideline"]).replace("\r\n", "\n")

    def apply(self, draft: Draft) -> str:
        tag = editing.add(draft, draft.tags.get(self.tag.pk), **self.cleaned_data)
        return f"Added the tag {tag.code}."


class EditForm(AddForm):
    heading = _("Edit")
    button = _("Save changes")
    needs_tag = True

    level = forms.TypedChoiceField(label=_("First level that has it"), coerce=int)

    field_order = ["code", "level"]

    def prepare(self) -> None:
        parent = self.draft.parent(self.tag)
        self.offer("level", level_choices(self.draft)[parent.level - 1 if parent else 0 :])
        self.edit(self.tag)
        self.initial["colour"] = self.tag.colour or GREY
        if self.tag.parts:
            del self.fields["code"], self.fields["level"]

    def apply(self, draft: Draft) -> str:
        tag = draft.tags[self.tag.pk]
        old = tag.code
        vars(tag).update(self.edited())
        return f"Edited the tag {old}." if tag.code == old else f"Renamed {old} to {tag.code}."


class MoveForm(ChangeForm):
    heading = _("Move")
    button = _("Move this tag")
    always_previewed = False

    parent = forms.ChoiceField(label=_("Under"), required=False)
    before = forms.ChoiceField(label=_("Before"), required=False)

    def prepare(self) -> None:
        self.offer_tags("parent", _("No parent"))
        self.offer_tags("before", _("At the end"))
        self.initial["parent"] = self.tag.parent_id

    def apply(self, draft: Draft) -> str:
        parent, before = self.chosen(draft, "parent"), self.chosen(draft, "before")
        editing.move(draft, draft.tags[self.tag.pk], parent, before)
        where = f"under {parent.code}" if parent else "to the top of the tree"
        moved = (parent and parent.pk) != self.tag.parent_id
        return f"Moved {self.tag.code} {where if moved else 'in the list'}."


class RetireForm(ChangeForm):
    heading = _("Retire")
    button = _("Retire this tag")
    about = _("It stays valid where it was used, but is no longer offered.")
    always_previewed = False

    def apply(self, draft: Draft) -> str:
        editing.retire(draft, draft.tags[self.tag.pk])
        return f"Retired {self.tag.code}."


class RestoreForm(ChangeForm):
    heading = _("Offer again")
    button = _("Offer this tag again")
    always_previewed = False

    def apply(self, draft: Draft) -> str:
        editing.retire(draft, draft.tags[self.tag.pk], retired=False)
        return f"Brought {self.tag.code} out of retirement."


class MergeForm(ChangeForm):
    heading = _("Merge")
    about = _("Its words and its children go to the other tag.")

    into = forms.ChoiceField(label=_("Into"))

    def prepare(self) -> None:
        self.offer_tags("into", _("Choose…"))

    def apply(self, draft: Draft) -> str:
        into = draft.tags[int(self.cleaned_data["into"])]
        editing.merge(draft, draft.tags[self.tag.pk], into)
        return f"Merged {self.tag.code} into {into.code}."


class DeleteForm(ChangeForm):
    heading = _("Delete")
    about = _("Its words get the replacement, and its children move up.")

    replacement = forms.ChoiceField(label=_("Replacement"), required=False)

    def prepare(self) -> None:
        self.offer_tags("replacement", _("None: it is not in use"))

    def apply(self, draft: Draft) -> str:
        other = self.chosen(draft, "replacement")
        editing.delete(draft, draft.tags[self.tag.pk], other)
        return f"Deleted {self.tag.code}{f' in favour of {other.code}' if other else ''}."


class SplitForm(ChangeForm):
    heading = _("Split")
    about = _("It becomes the parent of the new tags. Its words keep it until they are reviewed.")

    tags = Lines(
        label=_("The new tags"),
        widget=text_area(4),
        help_text=_("One to a line: its code, a space, and its name. For example: VBD past tense"),
    )

    def clean_tags(self) -> list[tuple[str, str]]:
        # The code itself may be a comma or a colon.
        lines = [
            re.split(r"(?<=\S)[:,]?\s+", line, maxsplit=1) for line in self.cleaned_data["tags"]
        ]
        if len(lines) < 2:
            raise forms.ValidationError(_("Give at least two tags, each on a line of its own."))
        return [(code, "".join(name)) for code, *name in lines]

    def apply(self, draft: Draft) -> str:
        editing.split(draft, draft.tags[self.tag.pk], self.cleaned_data["tags"])
        codes = ", ".join(code for code, _name in self.cleaned_data["tags"])
        return f"Split {self.tag.code} into {codes}."
