"""Adding annotations, and taking them back. The caller holds the project's lock."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from annotator.corpus.models import Action, Annotation, How, Layer, Token
from annotator.corpus.reading import Latest, latest
from annotator.database.bulk import chunks, insert_rows


class Decision(NamedTuple):
    token_id: int
    tag_id: int | None
    how: int
    user_id: int | None
    shown_id: int | None = None
    comment: str = ""
    restores: int | None = None


def annotate(
    action: Action, layer: Layer, decisions: Sequence[Decision], before: Mapping[int, Latest]
) -> None:
    """Supersede what `latest` gave for these tokens. Gold is then for the caller to store."""
    superseded = [before[d.token_id].id for d in decisions if d.token_id in before]
    for chunk in chunks(superseded):
        Annotation.objects.filter(pk__in=chunk).update(current=False)
    rows = [
        (action.pk, int(layer), version_of(before.get(d.token_id)) + 1, *d._replace(how=int(d.how)))
        for d in decisions
    ]
    insert_rows(Annotation, f"action_id layer version {' '.join(Decision._fields)}", rows)


def version_of(annotation: Latest | None) -> int:
    return annotation.version if annotation else 0


def revert(target: Action, inverse: Action) -> list[int]:
    """Bring back what each of the target's annotations replaced.

    Returns the tokens that have been changed or re-cut since, which are left as they are.
    """
    kept = []
    for layer in map(Layer, target.annotations.values_list("layer", flat=True).distinct()):
        for made in chunks(target.annotations.filter(layer=layer)):
            tokens = [annotation.token_id for annotation in made]
            now = latest(tokens, layer)
            present = {
                *Token.objects.filter(pk__in=tokens, retired_by=None).values_list("pk", flat=True)
            }
            history = Annotation.objects.filter(token__in=tokens, layer=layer, current=False)
            earlier = {(row.token_id, row.version): row for row in history}
            decisions = []
            for annotation in made:
                token = annotation.token_id
                if token in present and now[token].original_version == annotation.original_version:
                    old = earlier.get((token, annotation.version - 1))
                    decisions.append(_restoring(token, old, inverse))
                else:
                    kept.append(token)
            annotate(inverse, layer, decisions, now)
    return kept


def _restoring(token: int, old: Annotation | None, inverse: Action) -> Decision:
    if old is None:
        return Decision(token, None, How.CLEARED, inverse.user_id, restores=0)
    return Decision(
        token, old.tag_id, old.how, old.user_id, old.shown_id, old.comment, old.original_version
    )
