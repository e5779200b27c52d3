"""The project's own knowledge, together with the facts of a SPARQL endpoint.

Names reach a query only as terms that the RDF library has written, so none can be query syntax.
"""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from threading import Lock
from typing import Any

from cachetools import LRUCache, TTLCache
from pyoxigraph import Literal, NamedNode
from sqlalchemy import delete, func, select

from ..annotations import ALIAS, LABEL, Fact, Hop, name_key
from ..annotations.identifiers import is_id
from ..annotations.knowledge import names_given
from ..annotations.rdf_terms import NAMING_RELATION, PREDICATES, datatype_of, iri_for, name_of, text_of
from .bulk import batches, insert_new
from .database import Database
from .knowledge import KnowledgeStore, next_revision
from .knowledge_tables import endpoint_names
from .sparql import Endpoint

TERMS_AT_ONCE, NAMES_AT_ONCE = 500, 100_000
REMEMBERED_ROWS, REMEMBERED_SECONDS = 200_000, 300
MOST_GUESSED = 400  # names of one lookup. More are slips of the finger, which only an index can afford
_SMALL_WORDS = frozenset(("a", "an", "and", "at", "de", "for", "in", "of", "on", "the", "to", "van", "von"))
# A blank node cannot be asked about again.
_USABLE = 'FILTER(!isBlank(?s) && !isBlank(?o) && (!isLiteral(?o) || lang(?o) = "" || langMatches(lang(?o), "en")))'
_WIKIDATA_CLAIM, _WIKIDATA_ENTITY = "<http://www.wikidata.org/prop/direct/", "<http://www.wikidata.org/entity/"


class SparqlKnowledge(KnowledgeStore):
    def __init__(self, database: Database, endpoint: Endpoint) -> None:
        super().__init__(database)
        self.endpoint, self._lock = endpoint, Lock()
        self._results = TTLCache[Any, list](REMEMBERED_ROWS, REMEMBERED_SECONDS, getsizeof=lambda rows: 20 + len(rows))
        self._literals = LRUCache[str, set[str]](100_000)  # as they came, with their datatypes

    def entities_named(self, keys: Collection[str]) -> dict[str, list[str]]:
        found = {key: set(entities) for key, entities in super().entities_named(keys).items()}
        for key, entity in self._indexed(keys) if self._has_index() else self._guessed(keys):
            found.setdefault(key, set()).add(entity)
        return {key: sorted(found[key]) for key in sorted(found)}

    def hops_from(self, entities: Collection[str]) -> list[Hop]:
        hops = set(super().hops_from(entities))
        for inverse, start in ((False, "?s"), (True, "?o")):
            for values in self._values(self._terms(entities, with_literals=inverse)):
                query = f"SELECT DISTINCT ?p {{ VALUES {start} {values} ?s ?p ?o {_USABLE} }} ORDER BY ?p"
                predicates = (str(predicate) for (predicate,) in self._rows(query))
                hops |= {Hop(name_of(one), inverse) for one in predicates if one not in NAMING_RELATION}
        return sorted(hops)

    def follow(self, entities: Collection[str], hop: Hop, limit: int) -> list[Fact]:
        if hop.relation == ALIAS or limit <= 0:
            return []
        facts, (start, end) = set(super().follow(entities, hop, limit)), ("?o", "?s") if hop.inverse else ("?s", "?o")
        predicates = PREDICATES.get(hop.relation) or [iri_for(hop.relation)]
        # Wikidata names a property under another identifier than the one that its facts use.
        asked = {
            one.replace(_WIKIDATA_CLAIM, _WIKIDATA_ENTITY) if hop.relation == LABEL else one: one for one in entities
        }
        for values in self._values(self._terms(asked, with_literals=hop.inverse)):
            pattern = f"{_by_any(predicates, start, values)} {_USABLE}"
            for head, tail in self._rows(f"SELECT DISTINCT ?s ?o {{ {pattern} }} ORDER BY {start} {end}", limit):
                if text := self._name(tail):
                    facts.add(Fact(asked.get(name := self._name(head), name), hop.relation, text))
        return sorted(facts, key=hop.ends)[:limit]

    def some_entities(self, count: int) -> list[str]:
        query = f"SELECT DISTINCT ?s {{ ?s ?p ?o {_USABLE} }}"
        return [*super().some_entities(count), *(self._name(head) for (head,) in self._rows(query, count))]

    def index_names(self, copies: bool) -> int:
        """Reads every fact of the endpoint once, for its names alone. Returns how many there are."""
        rows = self.endpoint.rows(f"SELECT ?s ?p ?o {{ ?s ?p ?o {_USABLE} }}", None if copies else 1)
        with self._database.write() as connection:
            connection.execute(delete(endpoint_names))
            while (batch := list(islice(rows, NAMES_AT_ONCE))) and copies:
                triples = ((self._name(s), NAMING_RELATION.get(str(p), ""), self._name(o)) for s, p, o in batch)
                named = ((name_key(name), entity) for name, entity in names_given(triples))
                insert_new(connection, endpoint_names, (row for row in named if row[0]))
            next_revision(connection)
            return connection.execute(select(func.count()).select_from(endpoint_names)).scalar_one()

    def _has_index(self) -> bool:
        with self._database.read() as connection:
            return connection.scalar(select(endpoint_names.c.entity).limit(1)) is not None

    def _indexed(self, keys: Collection[str]) -> Iterator[tuple[str, str]]:
        with self._database.read() as connection:
            for batch in batches(keys):
                yield from connection.execute(select(endpoint_names).where(endpoint_names.c.name_key.in_(batch)))

    def _guessed(self, keys: Collection[str]) -> Iterator[tuple[str, str]]:
        """An endpoint finds a label quickly only by its exact spelling."""
        spellings = {one for key in keys for one in _spellings(key)} if len(keys) <= MOST_GUESSED else ()
        terms = (str(Literal(one, language=language)) for one in spellings for language in (None, "en"))
        for values in self._values(terms):
            pattern = f"{_by_any(NAMING_RELATION, '?o', values)} FILTER(!isBlank(?s))"
            for entity, name in self._rows(f"SELECT DISTINCT ?s ?o {{ {pattern} }} ORDER BY ?s ?o"):
                yield name_key(name.value), self._name(entity)

    def _name(self, term: Any) -> str:
        if not isinstance(term, Literal):
            return name_of(str(term))
        with self._lock:
            self._literals.setdefault(text := text_of(term), set()).add(str(term))
        return text

    def _terms(self, entities: Iterable[str], with_literals: bool) -> set[str]:
        terms = set(map(iri_for, entities))
        for text in (entity for entity in entities if with_literals and not is_id(entity)):
            terms |= {str(Literal(text)), str(Literal(text, language="en"))}
            if datatype := datatype_of(text):
                terms.add(str(Literal(text, datatype=NamedNode(datatype))))
            with self._lock:
                terms |= self._literals.get(text, set())
        return terms

    @staticmethod
    def _values(terms: Iterable[str]) -> Iterator[str]:
        # Some servers turn \u escapes into characters before they parse, and would then see a name's \u0022 as a quote.
        ordered = sorted(term for term in terms if "\\\\u" not in term.lower())
        for first in range(0, len(ordered), TERMS_AT_ONCE):
            yield f"{{ {' '.join(ordered[first : first + TERMS_AT_ONCE])} }}"

    def _rows(self, query: str, limit: int | None = None) -> list[tuple[Any, ...]]:
        with self._lock:
            rows = self._results.get((query, limit))
        if rows is None and len(rows := list(self.endpoint.rows(query, limit))) < REMEMBERED_ROWS // 2:
            with self._lock:
                self._results[query, limit] = rows
        return rows


def _by_any(predicates: Iterable[str], variable: str, values: str) -> str:
    """Given the predicates as VALUES too, Oxigraph would start from those, and read all their facts."""
    return " UNION ".join(f"{{ VALUES {variable} {values} ?s {predicate} ?o }}" for predicate in predicates)


def _spellings(key: str) -> set[str]:
    first, *rest = key.split() or [""]
    titled = " ".join([first.capitalize(), *(word if word in _SMALL_WORDS else word.capitalize() for word in rest)])
    return {key, key.capitalize(), key.title(), key.upper(), titled}
