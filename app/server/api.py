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
from ...annotations.errors import READ_ONLY, UNEXPECTED
from ...annotations.team import GOLD, Role
from ..components import api_url
from ..debugging import exports, home, keeping, runs
from ..editing import actions, browsing, evidence, items, label_sets, saving, segmenting
from ..knowledge import changing, looking
from ..learning import mistakes
from ..team import reviewing
from .access import Access

# By the least role that may make them. Each takes the project, then arguments that a request's JSON object gives by
# name. A generator's items go out as they come, one a line.
CALLS: dict[Role, tuple[Callable[..., Any], ...]] = {
    "viewer": (
        *(runs.ask, runs.fork, runs.stored_run, runs.evaluated_run, runs.changed_since, runs.why_not),
        *(runs.reader_progress, home.home, home.find_questions, exports.exported_run),
        *(items.overview, evidence.find_entities, evidence.find_evidence),
        *(looking.knowledge_counts, looking.find_knowledge, looking.facts_of, looking.stored_document),
        changing.knowledge_history,
    ),
    "annotator": (
        *(items.items, items.suggested_items, items.items_after, items.item_before),
        *(saving.save, saving.resolve_conflict, segmenting.split, segmenting.merge, keeping.keep),
        *(actions.undo, actions.redo, actions.history),
        *(browsing.listing, browsing.preview_fix, browsing.apply_fix),
    ),
    "admin": (
        *(label_sets.label_counts, label_sets.add_label, label_sets.change_label),
        *(label_sets.merge_labels, label_sets.delete_label),
        *(changing.change_fact, changing.change_document, changing.take_back),
        *(mistakes.likely_mistakes, mistakes.fix_mistake, mistakes.dismiss_mistake, mistakes.prepare_to_edit),
        *(mistakes.start_check, mistakes.last_check),
        *(reviewing.layer_agreement, reviewing.open_disputes, reviewing.dispute, reviewing.adjudicate),
    ),
}


def api_routes(access: Access) -> list[BaseRoute]:
    return [_route(access, role, call) for role, calls in CALLS.items() for call in calls]


def _route(access: Access, role: Role, call: Callable[..., Any]) -> Route:
    _, *parameters = inspect.signature(call).parameters.values()
    fields = [(p.name, p.annotation) if p.default is p.empty else (p.name, p.annotation, p.default) for p in parameters]
    decoder = msgspec.json.Decoder(msgspec.defstruct(call.__name__, fields))

    async def endpoint(request: Request) -> Response:
        visitor = await run_in_threadpool(access.visitor, request.cookies)
        if visitor is None:
            return _json("You are signed out. Reload the page to sign in.", 401)
        if not visitor.may(role):
            return _json(READ_ONLY if visitor.database.is_read_only else f"That takes the role {role}.", 403)
        projects = [visitor, *[visitor.as_annotator(GOLD)] * visitor.may("admin")]
        project = next((one for one in projects if api_url(one) + call.__name__ == request.url.path), None)
        if project is None:
            return Response(status_code=404)
        try:
            arguments = msgspec.structs.asdict(decoder.decode(await request.body()))
            if inspect.isgeneratorfunction(call):
                # Streamlit's compression would hold the lines back, but leaves this type alone.
                return StreamingResponse(_lines(call(project, **arguments)), media_type="text/event-stream")
            return _json(await run_in_threadpool(call, project, **arguments), 200)
        except (HoplensError, msgspec.DecodeError, ClientDisconnect) as error:
            return _json(str(error), 400)

    return Route(f"/api/{{place}}/{call.__name__}", endpoint, methods=["POST"])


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
