"""What the editor sends: one record for each thing that an annotator did.

The editor works out what a key or a click means, since it must show that at once and offline. An edit holds only the
resulting difference, so the server has nothing to work out again: it applies the difference and checks the outcome.
"""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from .errors import HoplensError
from .sentence import Layer, Record, Relation, Sentence, Span, Token
from .validation import check_labels
from .work import Status, Supervision, Work


class Splice[T](Record, frozen=True):
    """`items` take the place of those from `start` to `end`."""

    start: int
    end: int
    items: tuple[T, ...] = ()

    def applied_to(self, old: tuple[T, ...]) -> tuple[T, ...]:
        if not 0 <= self.start <= self.end <= len(old):
            raise HoplensError(f"The edit replaces items {self.start} to {self.end} of {len(old)}.")
        return old[: self.start] + self.items + old[self.end :]


class Patch(Record, frozen=True, forbid_unknown_fields=True):
    """Its fields are named as a sentence's. There is none for the text, which no edit can alter."""

    tokens: Splice[Token] | None = None
    entities: Splice[Span] | None = None
    relations: Splice[Relation] | None = None
    constituents: Splice[Span] | None = None
    confirmed: Splice[Layer] | None = None

    def applied_to(self, sentence: Sentence) -> Sentence:
        splices = {field: splice for field in self.__struct_fields__ if (splice := getattr(self, field))}
        return replace(sentence, **{f: splice.applied_to(getattr(sentence, f)) for f, splice in splices.items()})


class Edit(Record, frozen=True):
    id: Annotated[str, Meta(min_length=1, max_length=80)]  # the sender's name and the edit's number; names the result
    base: str | None  # the version that it was made on; none for a sentence that is not stored yet
    description: str
    status: Status
    flag: str | None = None
    shown: Sentence | None = None  # what the patch applies to, where the editor showed suggestions that are not stored
    patch: Patch | None = None
    supervision: Supervision | None = None

    def applied_to(self, work: Work) -> Work:
        sentence = work.sentence
        if self.patch:
            if self.shown and self.shown.text != sentence.text:
                raise HoplensError("The edit was made on another text than the sentence's.")
            unedited = {"id": sentence.id, "extras": sentence.extras, "document": sentence.document}
            start = replace(self.shown, **unedited) if self.shown else sentence
            sentence = self.patch.applied_to(start)
            check_labels(sentence)
        return Work(sentence, self.status, self.flag, work.edited or self.patch is not None, self.supervision)
