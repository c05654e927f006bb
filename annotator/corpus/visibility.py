"""The one query that decides what may be seen. Every page, count, search and export starts here."""

from django.db.models import QuerySet

from annotator.corpus.models import Document, Sentence, Token
from annotator.projects.models import Project


def visible_documents(project: Project) -> QuerySet[Document]:
    return project.documents.filter(visible=True).order_by("position", "pk")


def visible_sentences(project: Project, *, sealed_too: bool = False) -> QuerySet[Sentence]:
    """The sentences that a member may see with their tags.

    A sealed sentence is seen only through the portion of a person who is to tag it, and there only
    in that portion's layer. The caller that asks for `sealed_too` answers for that.
    """
    return Sentence.objects.filter(**_conditions(project, sealed_too))


def disputed_sentences(project: Project) -> QuerySet[Sentence]:
    """Both people have finished them, and they wait for a lead."""
    return visible_sentences(project).filter(double=True, gold_words=0, unusable=False)


def visible_tokens(project: Project, *, sealed_too: bool = False) -> QuerySet[Token]:
    """The tokens of `visible_sentences`, found from the token's side."""
    conditions = _conditions(project, sealed_too)
    return Token.objects.filter(
        retired_by=None, **{f"sentence__{name}": value for name, value in conditions.items()}
    )


def _conditions(project: Project, sealed_too: bool) -> dict[str, object]:
    conditions = {"document__project": project, "document__visible": True, "retired_by": None}
    return conditions if sealed_too else {**conditions, "sealed": False}
