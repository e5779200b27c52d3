"""How the model sees knowledge, whatever holds it."""

from collections.abc import Collection
from typing import Protocol

from ..annotations import DocumentSentence, Fact, Hop


class Knowledge(Protocol):
    """Aliases and labels are no hops, but labels can be followed. Every list comes in an order that never varies."""

    def entities_named(self, keys: Collection[str]) -> dict[str, list[str]]:
        """For each `name_key` that is known, the entities and document titles with that name or alias."""
        ...

    def hops_from(self, entities: Collection[str]) -> list[Hop]:
        """The distinct hops that lead away from any of `entities`, at a cost that does not grow with a hub's size."""
        ...

    def follow(self, entities: Collection[str], hop: Hop, limit: int) -> list[Fact]:
        """At most `limit` facts by which `hop` leaves `entities`."""
        ...

    def has_documents(self) -> bool: ...

    def sentences_about(self, entity: str, limit: int) -> list[DocumentSentence]:
        """The sentences of documents titled `entity`, then those elsewhere that spell out its name."""
        ...

    def sentences_around(self, sentence: DocumentSentence) -> list[DocumentSentence]:
        """Its document's first sentence, which says what the rest is about, and those within `NEAR` of it."""
        ...

    def search(self, text: str, limit: int) -> list[DocumentSentence]:
        """The sentences that best match any words of `text`, by term frequency over title and sentence."""
        ...
