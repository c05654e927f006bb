"""One person's pace, agreement and confusions. Only they and the leads see it."""

from collections import Counter

from django.db.models import Exists, F, OuterRef
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from annotator.accounts.models import User
from annotator.corpus.models import Annotation, Layer
from annotator.corpus.visibility import visible_sentences
from annotator.projects.access import for_role
from annotator.projects.models import Member, Project, Role
from annotator.quality import practice, summaries
from annotator.quality.agreement import as_codes, by_people, seen_from
from annotator.quality.coefficients import agreement
from annotator.quality.definitions import DEFINITIONS
from annotator.quality.pace import paces
from annotator.rounds.figures import Share
from annotator.rounds.models import Place, Portion
from annotator.tagsets.tree import TagTree

CONFUSIONS = 10
RECENT_PORTIONS = 25


@for_role(Role.ANNOTATOR)
def person(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    project = member.project
    if pk != member.user_id and not member.is_lead:
        raise Http404
    user = get_object_or_404(User, pk=pk, memberships__project=project)
    tree = TagTree.of(project)
    by_round = paces(project, "round", user=pk)
    numbered = project.rounds.order_by("number").values_list("pk", "number")
    pairs = seen_from(summaries.pairs(project, pk), pk)
    codes = as_codes(pairs, tree, tree.working_level)
    marked = practice.marks(project, user, tree).values()
    portions = _recent_portions(project, user)
    differing = Counter({tags: words for tags, words in codes.items() if tags[0] != tags[1]})
    context = {
        "defined": DEFINITIONS,
        "person": user,
        "pace": paces(project, "user", user=pk)[pk],
        "rounds": [(number, by_round[id_]) for id_, number in numbered if id_ in by_round],
        "agreement": agreement(codes),
        "by_people": by_people(pairs, tree, tree.working_level),
        "practice": Share(sum(w.right for ws in marked for w in ws), sum(map(len, marked))),
        "against_colleagues": differing.most_common(CONFUSIONS),
        "against_gold": _overruled(project, user, portions, tree).most_common(CONFUSIONS),
        "in_practice": practice.mistakes(marked, tree).most_common(CONFUSIONS),
        "portions": portions,
    }
    return render(request, "quality/person.html", context)


def _recent_portions(project: Project, user: User) -> list[Portion]:
    own = Portion.objects.filter(round__project=project, assignee=user).select_related("round")
    return list(own.defer("round__tag_tree").order_by("-pk")[:RECENT_PORTIONS])


def _overruled(
    project: Project, user: User, portions: list[Portion], tree: TagTree
) -> Counter[tuple[str, str]]:
    """The words of these portions whose gold is not the tag that the person last gave them."""
    visible = visible_sentences(project).filter(pk=OuterRef("sentence"))
    places = Place.objects.filter(Exists(visible), portion__in=portions)
    own = Annotation.objects.filter(user=user, layer__in=(Layer.MAIN, Layer.SECOND))
    later = own.filter(token=OuterRef("token"), pk__gt=OuterRef("pk"))
    differing = own.filter(token__sentence__in=places.values("sentence"), tag__isnull=False)
    differing = differing.filter(~Exists(later), token__gold__isnull=False)
    return Counter(
        (tree.code(tag), tree.code(gold))
        for tag, gold in differing.exclude(tag=F("token__gold")).values_list("tag", "token__gold")
        if not tree.agreed(tag, gold)
    )
