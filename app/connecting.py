"""Answering from a SPARQL endpoint's facts, beside the project's own."""

from contextlib import closing
from pathlib import Path

from sqlalchemy import delete

from ..db.knowledge import next_revision
from ..db.knowledge_tables import endpoint_names
from ..db.sparql import Endpoint
from ..db.sparql_knowledge import SparqlKnowledge
from .project import Project
from .project_file import read_project_file, set_in_project_file


def connect(folder: Path, url: str, copies_names: bool = True) -> int:
    """Returns how many names were copied. Nothing changes unless the endpoint answers."""
    with Project.open(folder) as project, closing(Endpoint(url, read_project_file(folder).sparql_seconds)) as endpoint:
        count = SparqlKnowledge(project.database, endpoint).index_names(copies_names)
        set_in_project_file(folder, sparql=url)
    return count


def disconnect(folder: Path) -> None:
    with Project.open(folder) as project, project.database.write() as connection:
        connection.execute(delete(endpoint_names))
        next_revision(connection)
        set_in_project_file(folder, sparql=None)
