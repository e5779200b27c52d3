"""The list of likely mistakes, and fixing or dismissing one."""

from itertools import islice

from msgspec.structs import replace

from ...annotations import HoplensError, Layer, Sentence
from ...annotations.choices import choices, described
from ...annotations.sentence import Record
from ...annotations.suspects import Suspect, corrected
from ...annotations.team import GOLD
from ...annotations.training import Training
from ...annotations.work import Work
from ...db.trainings import SuspectStore
from ..editing.actions import act, successor
from ..editing.excerpts import Piece, around
from ..editing.saving import current_version
from ..project import Project
from . import jobs

LISTED = 100


class Mistake(Record, frozen=True):
    suspect: Suspect
    excerpt: list[Piece]
    given: str
    proposed: str


class Check(Record, frozen=True, omit_defaults=False):
    number: int
    training: Training


def likely_mistakes(project: Project, layer: Layer | None = None, limit: int = LISTED) -> list[Mistake]:
    """Those of the last check that still stand, the likeliest first."""
    suspects = (one for one in _store(project).open() if layer in (None, one.layer))
    standing = ((one, s) for one in suspects if (s := _sentence(project, one.sentence_id)) and corrected(s, one))
    return [_mistake(*pair) for pair in islice(standing, max(0, limit))]


def fix_mistake(project: Project, suspect: Suspect) -> None:
    with project.database.write():
        version, sentence = current_version(project, suspect.sentence_id), _sentence(project, suspect.sentence_id)
        if not sentence or not (fixed := corrected(sentence, suspect)):
            raise HoplensError("That label has been changed since the check.")
        status = "accepted" if project.annotator == GOLD or version.work.status == "accepted" else "edited"
        work = replace(version.work, sentence=fixed, status=status, edited=True, supervision=None)
        shown = _mistake(suspect, sentence)
        description = f"Change “{sentence.text[slice(*suspect.place[:2])]}” from {shown.given} to {shown.proposed}"
        act(project, description, [successor(version, work, project.annotator)])


def dismiss_mistake(project: Project, suspect: Suspect, dismissed: bool = True) -> None:
    _store(project).set_dismissed(suspect, dismissed)


def prepare_to_edit(project: Project, sentence_id: int) -> None:
    """The editor works on stored versions, and gold that has merged by itself has none."""
    with project.database.write():
        version, sentence = current_version(project, sentence_id), _sentence(project, sentence_id)
        if sentence and sentence != version.work.sentence:
            made = successor(version, Work(sentence, "accepted", edited=True), project.annotator)
            act(project, f"Store the gold labels of sentence {sentence_id}", [made])


def start_check(project: Project) -> None:
    jobs.start(project, "check")


def last_check(project: Project) -> Check | None:
    jobs.under_way(project)
    own = (
        Check(n, t) for n, t in project.trainings.all().items() if (t.mode, t.labels) == ("check", project.annotator)
    )
    return next(own, None)


def _store(project: Project) -> SuspectStore:
    return SuspectStore(project.database, project.annotator)


def _sentence(project: Project, sentence_id: int) -> Sentence | None:
    if project.annotator == GOLD:
        versions = project.gold.of(sentence_id)
        return versions and (versions.gold(project.settings.get().overlap) or versions.imported.work.sentence)
    version = project.labels.current([sentence_id], project.annotator).get(sentence_id)
    return version and version.work.sentence


def _mistake(suspect: Suspect, sentence: Sentence) -> Mistake:
    text, layer, own = sentence.text, suspect.layer, choices(sentence, suspect.layer)
    displaced = [f"{own[place].label} on “{text[slice(*place)]}”" for place in suspect.displaced]
    given = ", ".join([described(suspect.given, layer, text)] * bool(suspect.given or not displaced) + displaced)
    return Mistake(suspect, around(text, suspect.place), given, described(suspect.proposed, layer, text))
