from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, BaseUserCreationForm
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from annotator.accounts.models import User, name_key

_NAME_TAKEN = _("Someone has this name already. If that is you, sign in. If not, choose another.")


class AccountForm(BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": _("You sign in with it, and your team sees it.")}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["password1"].help_text = _("At least 8 characters, and not a common one.")
        self.fields["password2"].label = _("Password again")
        self.fields["password2"].help_text = ""

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        self.instance.key = name_key(name)
        if User.objects.filter(key=self.instance.key).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError(_NAME_TAKEN)
        return name

    def save_if_free(self) -> User | None:
        """If it is valid. A second click can take the name while the password is being hashed."""
        if not self.is_valid():
            return None
        user: User = self.save(commit=False)
        try:
            with transaction.atomic():
                user.save()
        except IntegrityError:
            self.add_error("username", _NAME_TAKEN)
            return None
        return user


class SignInForm(AuthenticationForm):
    error_messages = {"invalid_login": _("That name and password do not match an account.")}


def attempted_name(request: HttpRequest, credentials: dict[str, str] | None) -> str:
    """The account that a sign-in aims at, so that respelling its name earns no more tries."""
    return name_key((credentials or request.POST).get("username", ""))
