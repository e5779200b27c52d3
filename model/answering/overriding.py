"""What a fork's overrides change before expansion begins: the question's analysis, and its links."""

from collections.abc import Mapping, Sequence

from ...annotations import HoplensError, Override, Sentence
from ...annotations.trace import Link
from ...annotations.validation import check_labels


def relabelled(text: str, overrides: Sequence[Override]) -> Mapping[str, Sentence]:
    """In the form of a stored correction, which it outranks."""
    analyses = [override.analysis for override in overrides if override.action == "relabel" and override.analysis]
    for analysis in analyses:
        if analysis.text != text or not analysis.tokens:
            raise HoplensError("The analysis to relabel with must have the question's text, and its tokens.")
        check_labels(analysis)
    return {analysis.text: analysis for analysis in analyses}


def relinked(question: Sentence, links: Sequence[Link], overrides: Sequence[Override]) -> tuple[Link, ...]:
    for override in overrides:
        if override.action in ("link", "unlink"):
            links = [link for link in links if link.entity != override.entity]
        if override.action == "link":
            start, end = override.mention or (0, 0)
            if override.mention and not 0 <= start < end <= len(question.tokens):
                raise HoplensError(f"The question has no words {start + 1} to {end} to link “{override.entity}” to.")
            apart = [link for link in links if not (link.mention and link.mention[0] < end and start < link.mention[1])]
            links = [Link(override.entity, override.mention, 1.0), *apart]
    return tuple(links)
