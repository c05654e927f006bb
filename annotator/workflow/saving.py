"""Applying a person's write: once, and never over something that they have not seen."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotator.corpus.annotating import Decision, annotate, version_of
from annotator.corpus.models import Action, How, Layer
from annotator.corpus.reading import Latest, latest
from annotator.corpus.standing import Standing, standing_of
from annotator.corpus.visibility import visible_tokens
from annotator.database.compiled import compiled
from annotator.errors import Refusal
from annotator.projects.models import Member, Project
from annotator.rounds.layers import layers_of
from annotator.tagsets.adding import compound_tag
from annotator.tagsets.tree import TagTree
from annotator.workflow.consequences import after_tagging
from annotator.workflow.recutting import recut
from annotator.workflow.undo import undo
from annotator.workflow.writes import Edit, Write


class Saved(NamedTuple):
    """The tokens that a write left alone. All its other edits are applied."""

    # Someone has decided otherwise since the version that the client saw.
    conflicts: Sequence[int]
    # Re-cut or withdrawn since.
    lost: Sequence[int]
    # How tokens now stand, where that is known without reading them again.
    standing: Mapping[int, Standing] = MappingProxyType({})


@transaction.atomic
def save_write(member: Member, write: Write) -> Saved:
    project = member.project
    project.lock()
    action = project.actions.filter(key=write.id).first()
    if action is None and write.undoes:
        target = project.actions.filter(key=write.undoes).first()
        if not target:
            raise Refusal(_("That change was never saved, so there is nothing to undo."))
        action = undo(member, target, key=write.id)
    elif action is None and write.recut:
        action = recut(member, write.recut, write.id)
    elif action is None:
        return _apply_edits(member, write)
    return Saved(action.details.get("conflicts", []), action.details.get("lost", []))


def _apply_edits(member: Member, write: Write) -> Saved:
    project = member.project
    tree = TagTree.of(project)
    edits = {edit.token: edit for edit in write.edits}
    places = _places(member, edits)
    before: dict[int, Latest] = {}
    for layer in {layer for _sentence, layer in places.values()}:
        before |= latest([token for token, place in places.items() if place[1] == layer], layer)
    decisions: dict[Layer, list[Decision]] = defaultdict(list)
    conflicts = []
    for token, (_sentence, layer) in places.items():
        edit, current = edits[token], before.get(token)
        decision = _decision(member, tree, edit, in_bulk=write.in_bulk)
        if _says_nothing_new(decision, current, tree):
            continue
        if edit.version == version_of(current) or (current and current.write in edit.after):
            decisions[layer].append(decision)
        else:
            conflicts.append(token)
    lost = [token for token in edits if token not in places]
    details = {"conflicts": conflicts, "lost": lost, "waited": write.waited}
    action = Action.objects.create(
        project=project,
        user=member.user,
        kind="tag",
        key=write.id,
        details={name: value for name, value in details.items() if value},
    )
    for layer, in_layer in decisions.items():
        annotate(action, layer, in_layer, before)
    made = [decision for in_layer in decisions.values() for decision in in_layer]
    if any(decision.tag_id and decision.tag_id not in tree.nodes for decision in made):
        # A compound has been used for the first time.
        tree = TagTree.of(project)
    after_tagging(project, {places[decision.token_id][0] for decision in made}, tree)
    standing = {
        token: standing_of(tree, a.version, a.how, a.tag_id, a.shown_id, a.comment, a.author)
        for token, a in before.items()
    }
    for token, tag, how, _user, shown, comment, _restores in made:
        version, by = version_of(before.get(token)) + 1, member.user.username
        standing[token] = standing_of(tree, version, how, tag, shown, comment, by)
    return Saved(conflicts, lost, standing)


def _places(member: Member, edits: Mapping[int, Edit]) -> Mapping[int, tuple[int, Layer]]:
    """The sentence and the layer in which this person tags each token that is open to them."""
    rows = _sentences_of(member.project, edits)
    sentences = {token: sentence for token, sentence, *_ in rows}
    layers = {
        wanted: layers_of(
            member, {row[1:] for row in rows}, None if wanted is None else Layer(wanted)
        )
        for wanted in {edit.layer for edit in edits.values()}
    }
    places = {
        token: (sentence, layers[edits[token].layer][sentence])
        for token, sentence in sentences.items()
        if sentence in layers[edits[token].layer]
    }
    if not member.is_lead and any(layer == Layer.ADJUDICATION for _, layer in places.values()):
        raise Refusal(_("Two people have tagged this sentence, so only a lead can change it."))
    return places


@compiled
def _sentences_of(project: Project, tokens: Collection[int]) -> QuerySet[Any, Any]:
    rows = visible_tokens(project, sealed_too=True).filter(pk__in=tokens)
    return rows.values_list("pk", "sentence", "sentence__sealed", "sentence__double")


def _decision(member: Member, tree: TagTree, edit: Edit, *, in_bulk: bool) -> Decision:
    tag, shown = (tag_for(member.project, tree, key) for key in (edit.tag, edit.shown))
    if tag is None:
        how = How.DEFERRED if edit.defer else How.CLEARED
    elif in_bulk:
        how = How.PROPAGATED
    else:
        how = How.ACCEPTED if tag == shown else How.TYPED
    return Decision(edit.token, tag, how, member.user_id, shown, edit.comment.strip())


def tag_for(project: Project, tree: TagTree, key: str | None) -> int | None:
    if key is None:
        return None
    parts = [int(part) for part in key.split("+")]
    if not tree.nodes.keys() >= set(parts) or (len(parts) > 1 and not tree.separator):
        raise Refusal(_("That tag is not in this project's tag set. Reload the page."))
    return tree.resolve(parts[0]) if len(parts) == 1 else compound_tag(project, tree, parts)


def _says_nothing_new(decision: Decision, current: Latest | None, tree: TagTree) -> bool:
    if decision.comment:
        return False
    if current is None:
        return decision.how == How.CLEARED
    if current.tag_id is None:
        return decision.how == current.how
    return decision.tag_id == tree.resolve(current.tag_id)
