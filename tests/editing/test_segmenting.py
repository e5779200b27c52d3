import pytest
from msgspec.structs import replace

from hoplens.annotations import (
    ROOT,
    Document,
    HoplensError,
    Question,
    Relation,
    SentenceReference,
    Span,
    sentence_from_words,
)
from hoplens.annotations.segments import merge_sentences, split_sentence
from hoplens.annotations.validation import check_labels
from hoplens.app.editing.actions import redo, undo
from hoplens.app.editing.segmenting import merge, split
from hoplens.app.importing import add_records


def texts(annotator):
    return [sentence.text for sentence in annotator.sentences]


def test_labels_keep_their_text_through_a_split_and_a_merge():
    plain = sentence_from_words(["🚀", "Ada", "left", "Bob", "saw", "Oslo"])
    tokens = tuple(replace(token, head=head) for token, head in zip(plain.tokens, [1, 2, ROOT, 4, 2, 4], strict=True))
    whole = replace(
        plain,
        tokens=tokens,
        entities=(Span(1, 2, "PER"), Span(5, 6, "LOC")),
        relations=(Relation((3, 4), (5, 6), "have"), Relation((1, 2), (5, 6), "is", confidence=0.6)),
        constituents=(Span(0, 6, "S"), Span(4, 6, "VP")),
        confirmed=("entities", "dependencies"),
    )
    first, second = split_sentence(whole, 10, 11)
    assert (first.words, second.words) == (["🚀", "Ada", "left"], ["Bob", "saw", "Oslo"])
    assert [token.head for token in second.tokens] == [1, None, 1]
    assert (second.constituents, second.confirmed) == ((Span(0, 3, "S"), Span(1, 3, "VP")), ("entities",))
    merged = merge_sentences(first, " ", second)
    check_labels(merged)
    assert (merged.words, merged.entities, merged.relations) == (whole.words, whole.entities, whole.relations[:1])


def test_a_split_reaches_every_annotator_keeps_the_order_and_is_undone_whole(me, colleague, project):
    me.add("a b c d")
    me.add("z")
    colleague.change(1, entities=(Span(3, 4, "PER"),))
    first = split(project, 1, 2)
    split(project, first + 1, 2)
    assert texts(me) == ["a", "b", "c d", "z"]
    assert colleague.entities[2] == (Span(1, 2, "PER"),)
    undo(project)
    assert undo(project).sentence_id == 1
    assert (texts(me), colleague.entities[0]) == (["a b c d", "z"], (Span(3, 4, "PER"),))
    assert redo(project).sentence_id == first
    assert texts(colleague) == ["a", "b c d", "z"]


def test_a_split_never_drops_a_persons_label(me, colleague, project):
    me.add("New York", entities=(Span(0, 2, "LOC"),))
    with pytest.raises(HoplensError, match="“New York” lies across"):
        split(project, 1, 4)
    me.change(1, entities=())
    colleague.change(1, entities=(Span(0, 2, "ORG"),))
    with pytest.raises(HoplensError, match="labels of colleague"):
        split(project, 1, 4)
    colleague.change(1, entities=())
    first = split(project, 1, 4)
    colleague.change(first, entities=(Span(0, 1, "ORG"),))
    with pytest.raises(HoplensError, match="edited since"):
        undo(project)
    assert texts(me) == ["New", "York"]


def test_a_claims_proofs_follow(me, project):
    add_records(project, "documents", [Document("T", "Eins zwei. Drei.", ((0, 10), (11, 16)))], "documents")
    cited = (SentenceReference("T", 0), SentenceReference("T", 1))
    claim = Question("A.", evidence_sentences=cited, is_claim=True, evidence_sets=(cited[:1], cited[1:]))
    add_records(project, "questions", [claim], "claims")
    split(project, 1, 5)
    proofs = next(project.questions.all()).evidence_sets
    assert [[reference.sentence for reference in proof] for proof in proofs] == [[0, 1], [2]]


def test_documents_search_and_evidence_follow(me, project):
    document = Document("T", "Eins zwei.  Drei.\nVier.", ((0, 10), (12, 17), (18, 23)))
    add_records(project, "documents", [document], "documents")
    cited = tuple(SentenceReference("T", position) for position in (0, 2))
    own_context = Question("B?", evidence_sentences=cited, context=(document,))
    add_records(project, "questions", [Question("A?", evidence_sentences=cited), own_context], "questions")

    def state():
        positions = [[reference.sentence for reference in q.evidence_sentences] for q in project.questions.all()]
        return positions, [(found.position, found.text) for found in project.knowledge.search("vier", 5)]

    original = state()
    split(project, 1, 5)
    assert state() == ([[0, 1, 3], [0, 2]], [(3, "Vier.")])
    merged = merge(project, 2)
    assert state() == ([[0, 1, 2], [0, 2]], [(2, "Drei.\nVier.")])
    assert texts(me)[:3] == next(project.knowledge.documents()).sentences == ["Eins", "zwei.", "Drei.\nVier."]
    with pytest.raises(HoplensError, match="last sentence"):
        merge(project, merged)
    with pytest.raises(HoplensError, match="question"):
        split(project, 4, 1)
    undo(project)
    undo(project)
    assert (state(), list(project.knowledge.documents())) == (original, [document])


def test_a_merge_stays_within_a_file(me, project):
    me.add("a", entities=(Span(0, 1, "PER"),))
    me.add("x", source="other file")
    me.add("b")
    me.change(3, entities=(Span(0, 1, "LOC"),))
    merge(project, 1)
    assert texts(me) == ["a b", "x"]
    assert me.entities[0] == (Span(0, 1, "PER"), Span(1, 2, "LOC"))
