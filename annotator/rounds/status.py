"""Where the loop stands, for the pages that tell people what to do next."""

from typing import NamedTuple

from annotator.corpus.models import Tally
from annotator.jobs.models import Job
from annotator.projects.models import Member, Project
from annotator.rounds.loop import OPEN_ROUND
from annotator.rounds.models import Portion, Round
from annotator.rounds.pool import has_text
from annotator.rounds.portions import free_portions, seed_words_to_deal, unfinished_portions


class OpenRound(NamedTuple):
    round: Round
    finished_words: int
    words: int
    portions: list[Portion]

    @property
    def awaits_adjudication(self) -> bool:
        """Nothing else keeps a batch open once its portions are finished."""
        return not self.round.is_seed and all(portion.is_finished for portion in self.portions)

    @property
    def has_twins(self) -> bool:
        return any(portion.layer for portion in self.portions)

    @property
    def held(self) -> list[Portion]:
        return [
            portion for portion in self.portions if portion.assignee and not portion.is_finished
        ]


def open_rounds(project: Project) -> list[OpenRound]:
    result = []
    left_behind = set(free_portions(project).exclude(assignee=None).values_list("pk", flat=True))
    for round_ in project.rounds.filter(state=Round.State.OPEN).order_by("number"):
        portions = list(round_.portions.select_related("assignee").order_by("number", "layer"))
        for portion in portions:
            if portion.pk in left_behind:
                portion.assignee = None
        if round_.is_seed:
            counts = Tally.of(project).gold_words, project.seed_size
        else:
            counts = sum(p.finished_words for p in portions), sum(p.words for p in portions)
        result.append(OpenRound(round_, *counts, portions))
    return result


def has_work(member: Member) -> bool:
    """Whether "Continue" would find the person a portion."""
    project = member.project
    return member.may_tag and (
        unfinished_portions(project).filter(assignee=member.user).exists()
        or free_portions(project, member.user).exists()
        or (seed_words_to_deal(project) > 0 and has_text(project))
    )


def preparing_job(project: Project) -> Job | None:
    return project.jobs.filter(task=OPEN_ROUND.path, state__in=Job.ACTIVE).first()
