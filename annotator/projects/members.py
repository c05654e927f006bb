"""Joining and leaving a project."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotator.accounts.models import User
from annotator.errors import Refusal
from annotator.projects.models import Invitation, Member, Project, Role


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now(), project__deleted_at=None)


@transaction.atomic
def accept_invitation(invitation: Invitation, user: User) -> None:
    """Someone who is a member already keeps the higher of the two roles."""
    invitation.project.lock()
    members = invitation.project.members
    if not members.filter(user=user, role__gte=invitation.role).exists():
        members.update_or_create(user=user, defaults={"role": invitation.role})
        _log(invitation.project, user, f"Joined as {Role(invitation.role).name.lower()}.")


def adopt_projects(owner: User) -> None:
    """Projects made at the command line before there was any account go to the first one."""
    for project in Project.objects.filter(deleted_at=None):
        project.members.update_or_create(user=owner, defaults={"role": Role.LEAD})


@transaction.atomic
def set_role(member: Member, role: Role | None, by: User | None = None) -> int:
    """No role removes the person. Their work stays, since it points at them and not at this row.

    The links that could give the old role back are withdrawn. Returns their number.
    """
    project = member.project
    project.lock()
    other_leads = project.members.filter(role=Role.LEAD).exclude(pk=member.pk)
    if role != Role.LEAD and not other_leads.exists():
        raise Refusal(_("A project needs a lead. Make someone else a lead first."))
    links = open_invitations().filter(project=project, role__gt=role or 0, role__lte=member.role)
    withdrawn, _by_model = links.delete()
    if role is None:
        member.delete()
    else:
        project.members.filter(pk=member.pk).update(role=role)
    change = f"{Role(member.role).name} to {role.name if role else 'none'}".lower()
    _log(project, by, f"Changed the role of {member.user.isolated_name} from {change}.")
    return withdrawn


def _log(project: Project, user: User | None, summary: str) -> None:
    project.actions.create(user=user, kind="people", details={"summary": summary})
