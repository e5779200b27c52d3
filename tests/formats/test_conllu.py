from pathlib import Path

import pytest
from msgspec.structs import replace

from hoplens.annotations import ROOT, HoplensError, Relation, Sentence, Span, Token
from hoplens.annotations.formats import read_sentences, write_records

SAMPLES = Path(__file__).parents[3] / "shared/data/formats/conllu"


def conllu(text: str) -> str:
    """Rows are written here with two spaces for each tab."""
    return "".join((line if line.startswith("#") else line.replace("  ", "\t")) + "\n" for line in text.splitlines())


TREEBANK = conllu("""\
# newdoc id = tea
# sent_id = tea-1
# text = Ada  won't pour, Bo will.
1  Ada  Ada  PROPN  NNP  Number=Sing  4  nsubj  4:nsubj  Entity=(1)
2-3  won't  _  _  _  _  _  _  _  _
2  wo  will  AUX  MD  VerbForm=Fin  4  aux  4:aux  _
3  n't  not  PART  RB  Polarity=Neg  4  advmod  4:advmod  _
4  pour  pour  VERB  VB  VerbForm=Inf|Mood=Ind  0  root  0:root  SpaceAfter=No
5  ,  ,  PUNCT  ,  _  7  punct  7.1:punct  _
6  Bo  Bo  PROPN  NNP  _  7  nsubj  7.1:nsubj  _
7  will  will  AUX  MD  _  4  conj  7.1:aux  SpaceAfter=No
7.1  pour  pour  VERB  VB  _  _  _  4:conj  CopyOf=4
8  .  .  PUNCT  .  _  4  punct  4:punct  _

1  Yes  _  _  _  _  _  _  _  SpaceAfter=No
2  !  _  _  _  _  _  _  _  _

""")


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "in.conllu").write_bytes(text.encode())
        return list(read_sentences(tmp_path / "in.conllu"))

    return read


@pytest.fixture
def write(tmp_path):
    def write(sentences):
        losses = write_records(tmp_path / "out.conllu", sentences, "sentences")
        return (tmp_path / "out.conllu").read_bytes().decode(), losses

    return write


def with_token(sentence, index, **changes):
    tokens = list(sentence.tokens)
    tokens[index] = replace(tokens[index], **changes)
    return replace(sentence, tokens=tuple(tokens))


def test_words_point_into_the_given_text(read):
    labelled, bare = read(TREEBANK)
    assert (labelled.id, labelled.text) == ("tea-1", "Ada  won't pour, Bo will.")
    assert labelled.words == ["Ada", "wo", "n't", "pour", ",", "Bo", "will", "."]
    assert labelled.tokens[2] == Token(7, 10, "PART", ("Polarity=Neg",), 3, "advmod")
    assert labelled.tokens[3].head == ROOT
    assert labelled.confirmed == ("pos", "dependencies")
    assert (bare.text, bare.tokens, bare.confirmed) == ("Yes!", (Token(0, 3), Token(3, 4)), ())


@pytest.mark.parametrize(
    ("surface", "forms", "words"), [("del", ("de", "el"), ["de", "l"]), ("à", ("a", "a"), ["a", "a"])]
)
def test_words_that_a_contraction_does_not_spell_still_get_their_own_letters(read, write, surface, forms, words):
    rest = "  _" * 8
    text = conllu(f"# text = {surface}\n1-2  {surface}{rest}\n1  {forms[0]}{rest}\n2  {forms[1]}{rest}\n\n")
    sentences = read(text)
    assert sentences[0].words == words
    assert write(sentences)[0] == text


def test_a_text_comment_that_disagrees_yields_to_the_words(read):
    assert read(TREEBANK.replace("Ada  won't", "Eve won't"))[0].text == "Ada won't pour, Bo will."


def test_an_unedited_file_returns_byte_for_byte(read, write):
    assert write(read(TREEBANK)) == (TREEBANK, {})


def test_a_windows_copy_reads_the_same(read):
    assert read("\ufeff" + TREEBANK.replace("\n", "\r\n").rstrip()) == read(TREEBANK)


def test_after_an_edit_only_that_cell_differs(read, write):
    first, second = read(TREEBANK)
    written, _ = write([with_token(first, 3, pos="NOUN"), second])
    assert written == TREEBANK.replace("4\tpour\tpour\tVERB", "4\tpour\tpour\tNOUN")


@pytest.mark.parametrize(("index", "head"), [(3, 0), (0, ROOT), (1, 1)])
def test_an_impossible_tree_is_written_without_heads(read, write, index, head):
    written, losses = write([with_token(read(TREEBANK)[0], index, head=head)])
    assert losses == {"impossible trees, written without heads": 1}
    assert {token.head for token in read(written)[0].tokens} == {None}


def test_what_the_format_cannot_hold_is_counted(read, write):
    sentence = Sentence(
        "我住在北京\nok",
        (Token(0, 1, "PRON", pos_confidence=0.5), Token(1, 3), Token(3, 5), Token(6, 8)),
        entities=(Span(0, 1, "PER"), Span(2, 3, "LOC")),
        relations=(Relation((0, 1), (2, 3), "residence"),),
    )
    written, losses = write([sentence])
    assert (read(written)[0].text, read(written)[0].words) == ("我住在北京 ok", sentence.words)
    assert (losses["entities"], losses["relations"], losses["confidences of suggestions"]) == (2, 1, 1)


def test_changed_tokens_keep_the_comments_and_report_the_columns(read, write):
    first = read(TREEBANK)[0]
    written, losses = write([replace(first, tokens=(Token(0, 3), Token(5, 25)))])
    assert written.startswith("# newdoc id = tea\n# sent_id = tea-1\n")
    assert losses == {"lemmas and other columns of sentences whose tokens changed": 1}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\t4\tnsubj", "\t19\tnsubj", "line 4: token 1 has head 19, but the sentence has 8 tokens"),
        ("\t4\tnsubj", "\t0\tnsubj", "line 4: the sentence has several roots"),
        ("\t0\troot", "\t1\troot", "line 4: the sentence has a cycle"),
        ("6\tBo\tBo", "6\tBo", "line 10: .*this line has 9"),
        ("6\tBo", "9\tBo", "line 10: the id is '9' where word 6 should come"),
        ("2-3", "2-30", "a range ends at word 30"),
        ("1\tYes\t_", "1\tYes\t", "line 15: a cell is empty"),
    ],
)
def test_errors_give_the_line(read, old, new, message):
    with pytest.raises(HoplensError, match=message):
        read(TREEBANK.replace(old, new))


@pytest.mark.skipif(not SAMPLES.exists(), reason="needs the format samples")
def test_valid_samples_return_and_invalid_ones_give_no_traceback(write):
    for path in SAMPLES.rglob("*.conllu"):
        try:
            written, _ = write(read_sentences(path))
        except HoplensError:
            assert "invalid" in path.parent.name, path
        else:
            assert "invalid" in path.parent.name or written == path.read_text("utf-8"), path
