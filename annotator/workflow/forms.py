from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotator import paths
from annotator.errors import Refusal
from annotator.formats.tagsets import builtin_tagsets
from annotator.languages.profiles import language_for, profiles
from annotator.projects.models import Project
from taggers.catalog import DEFAULT as DEFAULT_TAGGER
from taggers.encoder import DEFAULT_ENCODER, DOWNLOAD_BYTES, is_prepared

OTHER = "other"
FROM_FILE = "file"


def _languages() -> list[tuple[str, Any]]:
    named = [(language.code, language.name) for language in profiles()]
    return [("", _("Choose…")), *sorted(named, key=lambda pair: pair[1]), (OTHER, _("Another"))]


def _tagsets() -> list[tuple[str, Any]]:
    builtin = [(name, record.title) for name, record in builtin_tagsets().items()]
    return [("", _("Choose…")), (FROM_FILE, _("The tags in a file that I will import")), *builtin]


class _ProjectForm(forms.ModelForm):  # type: ignore[type-arg]
    encoder = forms.BooleanField(
        label=_("Help the tagger with a pretrained encoder"), required=False
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        # Any other encoder is chosen at the command line, since it may name a folder.
        self.encoder_name = self.instance.encoder or DEFAULT_ENCODER
        about = _("A model that has read a hundred languages. It saves many corrections.")
        download = _(
            "It is a download of %(size).1f GB, made once and in the background while you work."
            " On a slow or costly connection, untick it: you can turn it on later in Settings."
        ) % {"size": DOWNLOAD_BYTES / 1e9}
        is_here = is_prepared(self.encoder_name, paths.encoders())
        cost = _("It is on this computer already.") if is_here else download
        self.fields["encoder"].help_text = f"{about} {cost}"
        for name in ("seed_size", "batch_size"):
            self.fields[name].widget.attrs["min"] = 1

    def clean_encoder(self) -> str:
        return self.encoder_name if self.cleaned_data["encoder"] else ""


class NewProjectForm(_ProjectForm):
    language = forms.ChoiceField(label=_("Language"), choices=_languages)
    other_language = forms.CharField(
        label=_("Its code"),
        required=False,
        max_length=35,
        help_text=_("The ISO 639 code of two or three letters, such as lo for Lao."),
    )
    tagset = forms.ChoiceField(label=_("Tag set"), choices=_tagsets)

    field_order = ["name", "language", "other_language", "tagset"]

    class Meta:
        model = Project
        fields = ["name", "seed_size", "batch_size", "encoder"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, initial={"encoder": True}, **options)

    def clean_other_language(self) -> str:
        chosen = self.cleaned_data.get("language")
        code: str = self.cleaned_data["other_language"]
        if chosen:
            try:
                self.instance.language_code = language_for(code if chosen == OTHER else chosen).code
            except Refusal as refusal:
                raise forms.ValidationError(str(refusal)) from refusal
        return code

    def clean_tagset(self) -> str:
        name: str = self.cleaned_data["tagset"]
        return "" if name == FROM_FILE else name


class SettingsForm(_ProjectForm):
    class Meta:
        model = Project
        fields = [
            "name",
            "target_size",
            "seed_size",
            "suggest_in_seed",
            "batch_size",
            "batch_choice",
            "blind_percent",
            "double_percent",
            "doubt_first",
            "encoder",
        ]

    def clean_doubt_first(self) -> bool:
        wanted: bool = self.cleaned_data["doubt_first"]
        if wanted and self.instance.tagger != DEFAULT_TAGGER:
            raise forms.ValidationError(_("Only the default tagger knows how sure it is."))
        return wanted
