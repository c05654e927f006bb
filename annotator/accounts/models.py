from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import models
from django.utils.translation import gettext_lazy as _

from taggers.folding import fold


def name_key(name: str) -> str:
    """Names that look alike are one name, whatever their case, spacing or keyboard."""
    return " ".join(fold(AbstractBaseUser.normalize_username(name)).split())


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(key=name_key(username or ""))

    def with_password(self) -> models.QuerySet["User"]:
        """The people of a restored project have none until they are given a link."""
        return self.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX)


class User(AbstractBaseUser):
    # Any script is allowed: Django's own rule for names refuses Khmer and Sinhala vowel signs.
    username = models.CharField(_("Name"), max_length=80, unique=True)
    key = models.TextField(unique=True, editable=False)
    # The person who set the site up. Projects made at the command line are theirs.
    is_owner = models.BooleanField(default=False)
    joined_at = models.DateTimeField(auto_now_add=True)

    USERNAME_FIELD = "username"
    objects = UserManager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["is_owner"], condition=models.Q(is_owner=True), name="one_owner"
            )
        ]

    @property
    def isolated_name(self) -> str:
        """For plain text, where a right-to-left name would reorder the words round it."""
        return f"\N{FIRST STRONG ISOLATE}{self.username}\N{POP DIRECTIONAL ISOLATE}"


class ApiToken(models.Model):
    """Lets a script do what its holder may do, until it is revoked."""

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(_("What it is for"), max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
