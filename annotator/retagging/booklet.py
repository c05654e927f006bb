"""The tag set as a guideline booklet to print, with examples from the gold."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotator.corpus.visibility import visible_tokens
from annotator.projects.access import for_role
from annotator.projects.models import Member, Role
from annotator.retagging.examples import examples
from annotator.tagsets.draft import Draft


@for_role(Role.VIEWER)
def booklet(request: HttpRequest, member: Member) -> HttpResponse:
    """Down to the working level, where a tag stands for those below it too."""
    draft = Draft(member.project)
    tree = draft.tree_before
    used = sorted((tag for tag in draft.tags.values() if tag.count), key=lambda tag: tag.count)
    # Of the ids that each entry stands for, the one with the most words.
    sources = {tree.at_level(tag.pk, tree.working_level): tag.pk for tag in used}
    contexts = examples(visible_tokens(member.project), "gold", sources.values())
    entries = [
        {
            "tag": draft.tags[node.id],
            "depth": depth,
            "words": draft.uses_before.total[node.id],
            "contexts": contexts[sources[node.id]] if node.id in sources else [],
        }
        for node, depth in tree.walk()
        if node.level <= tree.working_level and not node.retired
    ]
    return render(request, "retagging/booklet.html", {"tagset": draft.tagset, "entries": entries})
