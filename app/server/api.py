"""The use cases that browser components call.

They go over HTTP, since Streamlit merges events that arrive during a rerun, and a rerun takes a tenth of a second.
"""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import BaseRoute, Route

from ...annotations import HoplensError
from ...annotations.errors import UNEXPECTED
from ..components import api_url
from ..debugging import exports, home, keeping, runs
from ..editing import actions, browsing, evidence, items, label_sets, saving, segmenting
from ..knowledge import changing, looking
from ..project import Project

# Each takes the project, then arguments that a request's JSON object gives by name. A generator's items go out
# as they come, one a line.
CALLS: tuple[Callable[..., Any], ...] = (
    *(items.overview, items.items, items.suggested_items, items.items_after, items.item_before),
    *(saving.save, saving.resolve_conflict, segmenting.split, segmenting.merge),
    *(actions.undo, actions.redo, actions.history),
    *(evidence.find_entities, evidence.find_evidence),
    *(browsing.listing, browsing.preview_fix, browsing.apply_fix),
    *(label_sets.label_counts, label_sets.add_label, label_sets.change_label),
    *(label_sets.merge_labels, label_sets.delete_label),
    *(runs.ask, runs.fork, runs.stored_run, runs.evaluated_run, runs.changed_since, runs.why_not, runs.reader_progress),
    *(home.home, home.find_questions, keeping.keep, exports.exported_run),
    *(looking.knowledge_counts, looking.find_knowledge, looking.facts_of, looking.stored_document),
    *(changing.change_fact, changing.change_document, changing.knowledge_history, changing.take_back),
)


def api_routes(project: Project) -> list[BaseRoute]:
    return [_route(project, call) for call in CALLS]


def _route(project: Project, call: Callable[..., Any]) -> Route:
    _, *parameters = inspect.signature(call).parameters.values()
    fields = [(p.name, p.annotation) if p.default is p.empty else (p.name, p.annotation, p.default) for p in parameters]
    decoder = msgspec.json.Decoder(msgspec.defstruct(call.__name__, fields))

    async def endpoint(request: Request) -> Response:
        try:
            arguments = msgspec.structs.asdict(decoder.decode(await request.body()))
            if inspect.isgeneratorfunction(call):
                # Streamlit's compression would hold the lines back, but leaves this type alone.
                return StreamingResponse(_lines(call(project, **arguments)), media_type="text/event-stream")
            return _json(await run_in_threadpool(call, project, **arguments), 200)
        except (HoplensError, msgspec.DecodeError, ClientDisconnect) as error:
            return _json(str(error), 400)

    return Route(api_url(project) + call.__name__, endpoint, methods=["POST"])


def _lines(items: Iterator[Any]) -> Iterator[bytes]:
    try:
        yield from (msgspec.json.encode(item) + b"\n" for item in items)
    except HoplensError as error:
        yield msgspec.json.encode({"problem": str(error)}) + b"\n"
    except Exception:  # the status has gone out already, and cannot say so
        yield msgspec.json.encode({"problem": UNEXPECTED}) + b"\n"
        raise


def _json(content: Any, status: int) -> Response:
    return Response(msgspec.json.encode(content), status, media_type="application/json")
