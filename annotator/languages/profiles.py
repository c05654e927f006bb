"""What the product needs to know of a language: its own profile, or what its script implies."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, Literal, NamedTuple

from annotator.errors import Refusal
from annotator.paths import FIXTURES

_FOLDER = FIXTURES / "languages"
_CODE = re.compile(r"[a-z]{2,3}(-[a-z0-9]{1,8}){0,6}")
_SAMPLE_LETTERS = 5_000
# ISO 15924 has these codes for writing systems. Unicode knows only their letters, or none.
_NOT_UNICODE_SCRIPTS = ("default", "Hans", "Hant", "Jpan")
_WITH_HAN_LETTERS = ("Hans", "Hant", "Jpan", "Kore")


class Affix(NamedTuple):
    form: str
    kind: Literal["prefix", "infix", "suffix"]


@dataclass(frozen=True)
class Language:
    code: str
    script: str
    direction: Literal["ltr", "rtl"]
    # Whether spaces stand between words.
    spaced: bool
    fonts: tuple[str, ...]
    font_size: int
    line_height: float
    # Each character is a mark that can end a sentence.
    final_marks: str
    code_page: str
    name_in_profile: str = ""
    abbreviations: tuple[str, ...] = ()
    affixes: tuple[Affix, ...] = ()
    tagsets: tuple[str, ...] = ("universal",)
    # By universal tag and then by a word's ending, the features that the ending signals.
    endings: Mapping[str, Mapping[str, str]] = field(default_factory=dict, compare=False)

    @cached_property
    def name(self) -> str:
        """In English. The table of all names takes 30 MB, so it is loaded only for display."""
        if self.name_in_profile:
            return self.name_in_profile
        import langcodes

        name = langcodes.Language.get(self.code).display_name()
        return self.code if name.startswith("Unknown language") else name


def profiles() -> list[Language]:
    """The languages that have a profile, by name."""
    return sorted(_profiles().values(), key=lambda language: language.name)


def language_for(code: str, script: str = "") -> Language:
    """The language of a BCP 47 code. A script that is given wins over the code's usual one."""
    code = code.strip().lower().replace("_", "-")
    script = script.strip().title()
    if script and not re.fullmatch("[A-Z][a-z]{3}", script):
        raise Refusal(f"{script} is not a script code. Use four letters, such as Latn or Khmr.")
    profile = _profiles().get(code)
    if not profile:
        code, base, usual_script = _parse(code)
        profile = _profiles().get(base)
        script = script or usual_script
    if profile and script in ("", profile.script):
        return profile
    return _build(code, {"name": profile.name if profile else "", "script": script or "Latn"})


def script_of(text: str) -> str:
    """The script of most letters near the start: `Latn` if there are none, `Zyyy` if unlisted."""
    import regex

    letters = "".join(regex.findall(r"\p{L}", text[: 4 * _SAMPLE_LETTERS])[:_SAMPLE_LETTERS])
    counts = {
        script: len(regex.findall(rf"\p{{Script={script}}}", letters))
        for script in _scripts()
        if script not in _NOT_UNICODE_SCRIPTS
    }
    if kana := len(regex.findall(r"[\p{Hiragana}\p{Katakana}]", letters)):
        counts["Jpan"] = kana + counts.pop("Hani")
    counts["Zyyy"] = len(letters) - sum(counts.values())
    return max(counts, key=counts.__getitem__)


def is_written_in(language: Language, script: str) -> bool:
    """Whether `script_of` could give this for a text in the language."""
    if script == "Zyyy":
        return language.script not in _scripts()
    return script == language.script or (script == "Hani" and language.script in _WITH_HAN_LETTERS)


def _parse(code: str) -> tuple[str, str, str]:
    """The code in its standard spelling, its language alone, and its usual script."""
    import langcodes

    if not _CODE.fullmatch(code):
        raise _malformed(code)
    try:
        tag = langcodes.Language.get(code)
    except ValueError:
        raise _malformed(code) from None
    # `pes`, Iranian Persian, finds the profile of Persian.
    base = tag.prefer_macrolanguage().language or ""
    return str(tag), base, tag.maximize().script or ""


def _malformed(code: str) -> Refusal:
    return Refusal(
        f"“{code[:40]}” is not a language code. Use one of two or three letters, such as km or ceb."
    )


@cache
def _scripts() -> dict[str, Any]:
    return tomllib.loads((_FOLDER / "scripts.toml").read_text("utf-8"))


@cache
def _profiles() -> dict[str, Language]:
    return {
        path.stem: _build(path.stem, tomllib.loads(path.read_text("utf-8")))
        for path in _FOLDER.glob("*.toml")
        if path.stem != "scripts"
    }


def _build(code: str, profile: dict[str, Any]) -> Language:
    values = _scripts()["default"] | _scripts().get(profile["script"], {}) | profile
    values["name_in_profile"] = values.pop("name")
    values["affixes"] = [
        Affix(form, kind) for kind, forms in profile.get("affixes", {}).items() for form in forms
    ]
    values |= {key: tuple(value) for key, value in values.items() if isinstance(value, list)}
    return Language(code=code, **values)
