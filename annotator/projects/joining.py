"""The pages that a link opens to someone who cannot sign in yet."""

from axes.utils import reset as forget_failed_sign_ins
from django.contrib.auth.forms import SetPasswordForm
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotator.accounts.access import public, sign_in
from annotator.accounts.first_account import is_first_account_token
from annotator.accounts.forms import AccountForm
from annotator.accounts.models import User, name_key
from annotator.projects.members import accept_invitation, adopt_projects, open_invitations
from annotator.projects.passwords import is_reset_token, save_new_password


@public
def first_account(request: HttpRequest, token: str) -> HttpResponse:
    if not is_first_account_token(token):
        return render(request, "projects/dead_link.html", status=404)
    # If a project was restored first, its lead gets their own work back by giving their name.
    # Matched here, since the name is not checked yet and PostgreSQL cannot look for every string.
    key = name_key(request.POST.get("username", ""))
    owner = next((user for user in User.objects.all() if user.key == key), User())
    owner.is_owner = True
    form = AccountForm(request.POST or None, instance=owner)
    with transaction.atomic():
        if not form.save_if_free():
            return render(request, "accounts/first_account.html", {"form": form})
        adopt_projects(owner)
    sign_in(request, owner)
    return redirect("home")


@public
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = open_invitations().filter(token=token).first()
    if not invitation:
        return render(request, "projects/dead_link.html", status=404)
    form = AccountForm(request.POST or None)
    if not request.user.is_authenticated and (user := form.save_if_free()):
        sign_in(request, user)
    if request.method == "POST" and isinstance(request.user, User):
        accept_invitation(invitation, request.user)
        return redirect(invitation.project)
    return render(request, "projects/join.html", {"form": form, "invitation": invitation})


@public
def reset_password(request: HttpRequest, pk: int, token: str) -> HttpResponse:
    person = User.objects.filter(pk=pk).first()
    if not person or not is_reset_token(person, token):
        return render(request, "projects/dead_link.html", status=404)
    form = SetPasswordForm(person, request.POST or None)
    if not form.is_valid():
        return render(request, "projects/new_password.html", {"form": form})
    save_new_password(form.save(commit=False))
    forget_failed_sign_ins(username=person.key)
    sign_in(request, person)
    return redirect("home")
