"""The rule for a project's views: members only, from a given role up."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps
from typing import Any, Concatenate
from urllib.parse import urlsplit

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import url_has_allowed_host_and_scheme

from annotator.accounts.access import View, signed_in, with_rule
from annotator.accounts.models import User
from annotator.database.moment import one_moment
from annotator.errors import Refusal
from annotator.projects.models import Member, Role

MemberView = Callable[Concatenate[HttpRequest, Member, ...], HttpResponseBase]


def memberships(user: User) -> QuerySet[Member]:
    """In projects that have not been deleted."""
    return user.memberships.filter(project__deleted_at=None).select_related("project")


def member_of(user: User, slug: str, least: Role) -> Member:
    member = get_object_or_404(memberships(user), project__slug=slug)
    if member.role < least:
        raise PermissionDenied
    return member


def for_role(least: Role) -> Callable[[MemberView], View]:
    """Turns the address's slug into the caller's membership, which templates see too.

    To anyone else the project does not exist. A Refusal that the view lets through is shown as a
    message on the page that the person came from. A GET sees the database at one moment, and may
    not write.
    """

    def decorate(view: MemberView) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, user: User, slug: str, **parts: Any) -> HttpResponseBase:
            try:
                with one_moment() if request.method in ("GET", "HEAD") else nullcontext():
                    member = request.META["MEMBER"] = member_of(user, slug, least)
                    return view(request, member, **parts)
            except Refusal as refusal:
                messages.error(request, str(refusal))
                back = request.headers.get("Referer", "")
                local = url_has_allowed_host_and_scheme(back, {request.get_host()})
                # A browser keeps its Referer through redirects, which could go round for ever.
                again = request.method == "GET" and urlsplit(back).path == request.path
                return redirect(back if local and not again else member.project)

        return with_rule(signed_in(guarded), least.name.lower())

    return decorate


def membership(request: HttpRequest) -> dict[str, object]:
    """The context processor that gives templates `member` and `project`."""
    member = request.META.get("MEMBER")
    return {"member": member, "project": member.project} if member else {}
