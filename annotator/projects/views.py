"""The People page."""

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from annotator.errors import Refusal
from annotator.projects.access import for_role
from annotator.projects.forms import RoleForm
from annotator.projects.members import open_invitations, set_role
from annotator.projects.models import Member, Role
from annotator.projects.passwords import may_reset, reset_path


@for_role(Role.LEAD)
def people(request: HttpRequest, member: Member) -> HttpResponse:
    address = _site_address(request)
    host, _port = split_domain_port(address.partition("//")[2])
    context = {
        "members": member.project.members.select_related("user").order_by("-role", "user__key"),
        "invitations": open_invitations().filter(project=member.project).order_by("-pk"),
        "roles": Role.choices,
        "address": address,
        "local_only": host in ("127.0.0.1", "localhost", "[::1]"),
    }
    return render(request, "projects/people.html", context)


@for_role(Role.LEAD)
@require_POST
def invite(request: HttpRequest, member: Member) -> HttpResponse:
    member.project.invitations.create(role=_posted_role(request))
    return redirect("people", member.project.slug)


@for_role(Role.LEAD)
@require_POST
def withdraw_invitation(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    member.project.invitations.filter(pk=pk).delete()
    return redirect("people", member.project.slug)


@for_role(Role.LEAD)
@require_POST
def change_member(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    other = get_object_or_404(member.project.members, pk=pk)
    role = None if "remove" in request.POST else _posted_role(request)
    withdrawn = set_role(other, role, by=member.user)
    told = [_("%(name)s now has the role “%(role)s”.") if role else _("%(name)s has been removed.")]
    if withdrawn:
        told.append(
            ngettext(
                "An invitation link that could undo this has been withdrawn."
                " Make a new one for anyone who has yet to join.",
                "%(links)d invitation links that could undo this have been withdrawn."
                " Make new ones for anyone who has yet to join.",
                withdrawn,
            )
        )
    facts = {"name": other.user.isolated_name, "role": role and role.label, "links": withdrawn}
    messages.success(request, " ".join(told) % facts)
    return redirect("home") if pk == member.pk else redirect("people", member.project.slug)


@for_role(Role.LEAD)
@require_POST
def reset_link(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    person = get_object_or_404(member.project.members, pk=pk).user
    if not may_reset(member.user, person):
        raise Refusal(
            _(
                "This person is a lead, or works in a project that you do not lead. Ask whoever"
                " set up this site to run: tagloop password NAME"
            )
        )
    link = _site_address(request) + reset_path(person, member.user)
    return render(request, "projects/reset_link.html", {"person": person, "link": link})


def _site_address(request: HttpRequest) -> str:
    return settings.SITE_ADDRESS or request.build_absolute_uri("/").rstrip("/")


def _posted_role(request: HttpRequest) -> Role:
    form = RoleForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    return Role(form.cleaned_data["role"])
