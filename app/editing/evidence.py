"""Search as you type: entities to link a span to, and evidence for a question."""

from ...annotations import DocumentSentence, Evidence, Fact, Question, SentenceReference, name_key
from ...db.sources import SourceStore
from ..project import Project

_OFFERED = 30
_LONGEST_NAME = 6  # words
_FACTS_A_HOP = 200


def find_entities(project: Project, typed: str) -> list[str]:
    return SourceStore(project.database).entities_like(typed, _OFFERED, of_endpoint=True)


def find_evidence(project: Project, question: str, typed: str) -> list[Evidence]:
    """Sentences and facts that share words with `typed` or, before anything is typed, with the question."""
    sought = typed.strip() or question
    sources = SourceStore(project.database)
    _, asked = sources.questions_asking([question]).get(question, (None, None))
    if asked and asked.context:
        found = [
            Evidence(sentence=DocumentSentence(number, position, document.title, text))
            for number, document in enumerate(asked.context)
            for position, text in enumerate(document.sentences)
        ]
    else:
        sentences = project.knowledge.search(sought, _OFFERED)
        # A reference holds only the title, so it cannot name a later document of the same title.
        found = [Evidence(sentence=s) for s in sentences if sources.document_titled(s.title) == s.document]
        found += [Evidence(fact=fact) for fact in _facts_about(project, sought)]
    words = name_key(sought).split()

    def shared_letters(evidence: Evidence) -> int:
        held = " " + name_key(f"{evidence.sentence.title if evidence.sentence else ''} {evidence.text}")
        return sum(len(word) for word in words if f" {word}" in held)

    return sorted(found, key=lambda evidence: (-shared_letters(evidence), len(evidence.text)))[:_OFFERED]


def cited_sentence(project: Project, question: Question, reference: SentenceReference) -> str | None:
    sources = SourceStore(project.database)
    if question.context:
        document = next((given for given in question.context if given.title == reference.title), None)
    else:
        document_id = sources.document_titled(reference.title)
        document = None if document_id is None else sources.document(document_id)
    return (
        document.sentences[reference.sentence] if document and 0 <= reference.sentence < len(document.bounds) else None
    )


def _facts_about(project: Project, text: str) -> list[Fact]:
    words = name_key(text).split()
    phrases = {" ".join(words[start : start + n]) for start in range(len(words)) for n in range(1, _LONGEST_NAME + 1)}
    named = project.knowledge.entities_named(phrases).values()
    entities = [entity for group in named for entity in group] or find_entities(project, text)
    hops = project.knowledge.hops_from(entities)
    return list(dict.fromkeys(fact for hop in hops for fact in project.knowledge.follow(entities, hop, _FACTS_A_HOP)))
