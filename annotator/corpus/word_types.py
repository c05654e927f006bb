"""Finding the word type of a form."""

from collections.abc import Collection

from annotator.corpus.models import WordType
from annotator.database.bulk import chunks, insert_rows, reserve_ids
from annotator.projects.models import Project
from taggers.folding import fold

# PostgreSQL indexes no entry over about 2,700 bytes, and a character may take four.
KEY_CHARACTERS = 600


def word_types_for(project: Project, forms: Collection[str]) -> dict[str, int]:
    """Each form's type, made with a count of 0 if it is new. The caller holds the lock."""
    keys = {form: fold(form)[:KEY_CHARACTERS] for form in forms}
    ids: dict[str, int] = {}
    for chunk in chunks(set(keys.values())):
        ids.update(project.word_types.filter(key__in=chunk).values_list("key", "pk"))
    new = sorted(set(keys.values()) - ids.keys())
    ids.update(zip(new, reserve_ids(WordType, len(new)), strict=True))
    insert_rows(WordType, "id project_id key", [(ids[key], project.pk, key) for key in new])
    return {form: ids[key] for form, key in keys.items()}
