from annotator.projects.models import Role
from annotator.rounds.portions import claim_portion
from annotator.rounds.status import open_rounds
from tests.team import client_of


def test_removing_names_the_person_and_tells_of_the_links_that_go(team):
    for role in Role:
        team.project.invitations.create(role=role)
    lead = client_of(team.lead.user)
    name = team.other.user.isolated_name
    assert f"Remove {name} from the project?" in lead.get(f"{team.url}people/").text
    page = lead.post(f"{team.url}people/{team.other.pk}/", {"remove": ""}, follow=True)
    assert f"{name} has been removed. 2 invitation links" in page.text
    assert team.project.invitations.get().role == Role.LEAD
    page = lead.post(f"{team.url}people/{team.annotator.pk}/", {"role": 1}, follow=True)
    assert "now has the role “Viewer”.</p>" in page.text


def test_someone_removed_is_no_longer_shown_as_holding_a_portion(team):
    team.open_first_round()
    kept, _left = claim_portion(team.annotator), claim_portion(team.other)
    lead = client_of(team.lead.user)
    lead.post(f"{team.url}people/{team.other.pk}/", {"remove": ""}, follow=True)
    assert open_rounds(team.project)[0].held == [kept]
    assert team.other.user.username not in lead.get(team.url).text
