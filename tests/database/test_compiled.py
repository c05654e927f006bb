import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.corpus.models import Action
from annotator.database.compiled import compiled
from tests.team import Team


def actions(project, ids, users, *, kind):
    rows = project.actions.filter(pk__in=ids, user__in=users, kind=kind).order_by("pk")
    return rows.values_list("pk", "key", "details", "staged", "at", "user__username")


@pytest.fixture
def projects(team):
    projects = team.project, Team(slug="elsewhere").project
    for number in range(12):
        kind, details = "ab"[number % 3 == 0], {"summary": str(number)}
        projects[number % 2].actions.create(kind=kind, details=details, user=team.lead.user)
    return projects


def test_a_compiled_query_gives_what_django_gives(team, projects):
    quick, found = compiled(actions), []
    pks = [*Action.objects.order_by("pk").values_list("pk", flat=True), -1, (1 << 62) + 1]
    ids = st.lists(st.sampled_from(pks), max_size=8)
    users = st.sampled_from([[team.lead.user_id], [team.viewer.user_id, team.lead.user_id], []])

    @given(st.sampled_from(projects), ids, users, st.sampled_from("ab"))
    def check(project, wanted, by, kind):
        rows = quick(project, wanted, by, kind=kind)
        assert rows == list(actions(project, wanted, by, kind=kind))
        found.extend(rows)

    check()
    assert len(found) > 10


def test_a_query_is_written_once_for_each_number_of_ids(projects):
    sizes = []

    @compiled
    def counted(project, ids):
        sizes.append(len(ids))
        return project.actions.filter(pk__in=ids).values_list("pk")

    for project in projects:
        for ids in ([1], [2], [1, 2]):
            counted(project, ids)
    assert sizes == [1, 2]
