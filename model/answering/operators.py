"""Words that ask for more than following paths. A path's entities would be a wrong answer to them."""

from ...annotations import Sentence, name_key
from ...annotations.labels import COMPARATIVE, NEGATION, SUPERLATIVE
from ...annotations.trace import Proposal


def unmet_operator(question: Sentence, best: Proposal, entities: int) -> str | None:
    """A negation, or a degree word with several `entities` to choose from, that neither a name nor the path holds."""
    wanted = {NEGATION, COMPARATIVE, SUPERLATIVE} if entities > 1 else {NEGATION}
    in_names = {index for span in question.entities for index in range(*span.range)}
    stated = name_key(" ".join(evidence.text for evidence in best.path)).split()
    for index, (word, token) in enumerate(zip(question.words, question.tokens, strict=True)):
        if wanted.intersection(token.features) and index not in in_names and name_key(word) not in stated:
            return word
    return None
