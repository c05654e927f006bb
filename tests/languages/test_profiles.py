import pytest

from annotator.errors import Refusal
from annotator.formats.tagsets import builtin_tagsets
from annotator.languages.profiles import language_for, profiles, script_of


def test_the_profiles_name_built_in_tag_sets():
    assert [language.code for language in profiles()] == ["fil", "km", "fa", "si"]
    assert {name for one in profiles() for name in one.tagsets} == set(builtin_tagsets())


@pytest.mark.parametrize(
    ("given", "code"), [("tl", "fil"), (" KM ", "km"), ("fas", "fa"), ("si_LK", "si")]
)
def test_other_spellings_find_the_profile(given, code):
    assert language_for(given) is language_for(code)


@pytest.mark.parametrize(
    ("code", "script", "expected"),
    [
        ("ur", "", ("Arab", "rtl", True)),
        ("th", "", ("Thai", "ltr", False)),
        ("ceb", "", ("Latn", "ltr", True)),
        ("qaa", "khmr", ("Khmr", "ltr", False)),
        ("fa", "Latn", ("Latn", "ltr", True)),
    ],
)
def test_without_a_profile_the_values_follow_from_the_script(code, script, expected):
    language = language_for(code, script)
    assert (language.script, language.direction, language.spaced) == expected
    assert language.fonts


@pytest.mark.parametrize(
    ("code", "name"), [("km", "Khmer"), ("ceb", "Cebuano"), ("ms-Arab", "Malay"), ("qaa", "qaa")]
)
def test_a_language_has_its_name_with_or_without_a_profile(code, name):
    assert language_for(code).name.startswith(name)


@pytest.mark.parametrize("code", ["", "k", "Khmer", "../km", "km-", "km-a", "12"])
def test_a_malformed_code_is_refused(code):
    with pytest.raises(Refusal, match="not a language code"):
        language_for(code)


@pytest.mark.parametrize(
    ("text", "script"),
    [("ខ្ញុំទៅ A", "Khmr"), ("او را PC خرید", "Arab"), ("ලංකාව", "Sinh"), ("12 .", "Latn")],
)
def test_the_script_of_a_text(text, script):
    assert script_of(text) == script
