import pytest

from annotator.corpus.document_filter import DocumentFilter, matching_documents
from annotator.errors import Refusal

DIALECT = "គ្រាមភាសា"


@pytest.fixture
def project(team):
    team.project.document_fields = [DIALECT, "speaker's age"]
    for title, values in {
        "market": {"licence": "CC BY", "date": "2019-05-31", "fields": {DIALECT: "សៀមរាប"}},
        "market day": {"licence": "CC BY-NC", "date": "2020", "fields": {"speaker's age": "40"}},
        "school": {"genre": "Ñews (local)"},
    }.items():
        team.load(f"{title} ako .", gold=False, name=title)
        team.project.documents.filter(title=title).update(**values)
    return team.project


@pytest.mark.parametrize(
    ("conditions", "titles"),
    [
        ({}, ["market", "market day", "school"]),
        ({"title": "MARK"}, ["market", "market day"]),
        ({"licence": "cc by"}, ["market"]),
        ({"to": "2019"}, ["market"]),
        ({"from": "2019-06"}, ["market day"]),
        ({DIALECT: "សៀមរាប"}, ["market"]),
        ({"speaker's age": "40", "title": "day"}, ["market day"]),
        ({"genre": "%"}, []),
        ({"genre": ".*"}, []),
        ({"genre": "ñEWS (local)"}, ["school"]),
        ({"from": "2020-01", "to": "2020-12"}, ["market day"]),
    ],
)
def test_documents_are_chosen_by_any_field(project, conditions, titles):
    assert [document.title for document in matching_documents(project, conditions)] == titles


def test_the_form_suggests_values_and_matches_nothing_while_it_has_errors(project):
    form = DocumentFilter(project, {"doc-own3": "សៀមរាប"})
    assert [document.title for document in form.documents()] == ["market"]
    assert '<option value="CC BY-NC">' in str(form["licence"])
    assert not DocumentFilter(project, {"doc-from": "May"}).documents()


def test_a_date_that_cannot_be_read_is_refused(project):
    with pytest.raises(Refusal, match="Write a date as"):
        matching_documents(project, {"from": "31/05/2019"})


def test_an_unknown_field_is_refused_with_the_known_ones(project):
    with pytest.raises(Refusal, match=r"no field “author”. Choose from title, source"):
        matching_documents(project, {"author": "x"})
