"""In which layer a person sees and tags a sentence."""

from collections.abc import Collection, Iterable

from django.db.models import OuterRef, Subquery

from annotator.corpus.models import Layer
from annotator.corpus.visibility import visible_sentences
from annotator.projects.models import Member
from annotator.rounds.models import Place


def working_layers(
    member: Member, sentences: Collection[int], wanted: Layer | None = None
) -> dict[int, Layer]:
    """Leaves out the sentences whose tags the person may not see."""
    rows = visible_sentences(member.project, sealed_too=True).filter(pk__in=sentences)
    return layers_of(member, rows.values_list("pk", "sealed", "double"), wanted)


def layers_of(
    member: Member, sentences: Iterable[tuple[int, bool, bool]], wanted: Layer | None
) -> dict[int, Layer]:
    """For the id, `sealed` and `double` of visible sentences that the caller has read already.

    A sealed sentence is open only to those that it was dealt to, in their own layer. One that two
    people have finished is seen as its adjudication stands, unless a page wants one person's work.
    """
    layers, sealed = {}, []
    for pk, is_sealed, double in sentences:
        if is_sealed:
            sealed.append(pk)
        elif wanted is not None:
            layers[pk] = wanted
        else:
            layers[pk] = Layer.ADJUDICATION if double else Layer.MAIN
    if sealed:
        places = Place.objects.filter(sentence__in=sealed, portion__holders=member.user_id)
        own = places.filter(portion__round=_latest_round()).values_list(
            "sentence", "portion__layer"
        )
        layers.update((pk, Layer(layer)) for pk, layer in own)
    return layers


def _latest_round() -> Subquery:
    """The round that sealed the sentence. Having held it in an earlier one gives no right."""
    places = Place.objects.filter(sentence=OuterRef("sentence")).order_by("-pk")
    return Subquery(places.values("portion__round")[:1])
