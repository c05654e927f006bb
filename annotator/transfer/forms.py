"""The first step of an import."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import SimpleUploadedFile, UploadedFile
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotator.formats import limits
from annotator.formats.errors import FormatError
from annotator.formats.reading import READERS
from annotator.transfer.survey import KINDS, Options


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class ManyFilesField(forms.FileField):
    widget = ManyFilesInput

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        files = [forms.FileField.clean(self, file, initial) for file in data or [None]]
        try:
            for file in filter(None, files):
                limits.check_file_size(file.size or 0, file.name or "")
        except FormatError as error:
            raise forms.ValidationError(error.describe(gettext)) from error
        return list(filter(None, files))


def kind_field() -> forms.ChoiceField:
    return forms.ChoiceField(
        label=_("Import as"), widget=forms.RadioSelect, choices=list(KINDS.items())
    )


def format_field() -> forms.ChoiceField:
    choices = [("", _("Recognise it")), *((name, _(r.label)) for name, r in READERS.items())]
    return forms.ChoiceField(label=_("Format"), required=False, choices=choices)


class UploadForm(forms.Form):
    """Whatever else there is to choose is asked in the preview."""

    files = ManyFilesField(  # type: ignore[assignment]
        label=_("Files"),
        required=False,
        allow_empty_file=True,
        help_text=_("Such as text, Word, CoNLL-U or tables. Choose several, or a zip of them."),
    )
    pasted = forms.CharField(
        label=_("Or paste text"),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 5, "dir": "auto", "class": "text"}),
    )
    kind = kind_field()

    def clean(self) -> None:
        data = self.cleaned_data
        if "files" in data and "pasted" in data:
            if data["pasted"].strip():
                name = gettext("Pasted text")
                data["files"].append(SimpleUploadedFile(name, data["pasted"].encode()))
            if not data["files"]:
                raise forms.ValidationError(_("Choose a file, or paste some text."))


class ImportForm(forms.Form):
    """For programs, which import with no preview."""

    files = ManyFilesField(allow_empty_file=True)  # type: ignore[assignment]
    kind = kind_field()
    format = format_field()
    add_tags = forms.BooleanField(required=False)
    again = forms.BooleanField(required=False)

    def options(self) -> Options:
        data = self.cleaned_data
        return Options.of_kind(**{name: data[name] for name in data if name != "files"})
