"""Against Oxigraph's server, and against a stand-in before it that fails in the ways that real ones do."""

import json
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qs

import pytest
import urllib3
from oxigraph_server import oxigraph_server

from hoplens.annotations import Fact, Hop, HoplensError, Question, name_key
from hoplens.annotations.errors import EndpointError
from hoplens.annotations.formats import write_records
from hoplens.app import Project
from hoplens.app.connecting import connect, disconnect
from hoplens.db.sparql import Endpoint
from hoplens.model.views.flattened import Flattened

ODD = 'Orm"} ?s ?p ?o } #> \\u0022 <'
TOWNS = [f"Town {number}" for number in range(2300)]
FACTS = [
    Fact("Marn", "capital", "Port Avel"), Fact("Port Avel", "mayor", "Zoë Stone"), Fact("Port Avel", "founded", "1701"),
    Fact("Port Avel", "alias", "the Old Port"), Fact(ODD, "flows through", "Port Avel"),
    *(Fact(town, "country", "Marn") for town in TOWNS),
]  # fmt: skip
WIKIDATA = """
<http://www.wikidata.org/entity/Q1> <http://www.wikidata.org/prop/direct/P19> <http://www.wikidata.org/entity/Q2> .
<http://www.wikidata.org/entity/P19> <http://www.w3.org/2000/01/rdf-schema#label> "place of birth"@en .
<http://www.wikidata.org/entity/P19> <http://www.w3.org/2000/01/rdf-schema#label> "Geburtsort"@de .
"""


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    write_records(path := tmp_path_factory.mktemp("triples") / "facts.nt", FACTS, "facts")
    path.write_text(path.read_text("utf-8") + WIKIDATA, "utf-8")
    with oxigraph_server(path) as url:
        yield url


@pytest.fixture
def connected(tmp_path):
    def connected(url, copies_names=True, **options):
        Project.create(tmp_path / "remote", **options).close()
        connect(tmp_path / "remote", url, copies_names)
        return Project.open(tmp_path / "remote")

    return connected


@pytest.fixture
def embedded(tmp_path):
    with Project.create(tmp_path / "embedded") as project:
        project.knowledge.add_facts(FACTS)
        yield project


@pytest.fixture
def stand_in(url, monkeypatch):
    """It cuts results off at 1,000 rows. Each of its `faults` spoils one request."""
    monkeypatch.setattr("hoplens.db.sparql.FIRST_PAUSE", 0.01)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            (query,) = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["query"]
            server.queries.append(query)
            fault = server.faults.pop(0) if server.faults else None
            if fault == "silent":
                return time.sleep(0.5)
            headers = {"Accept": "application/sparql-results+json", "Content-Type": "application/sparql-query"}
            result = urllib3.request("POST", url, body=query.encode(), headers=headers).json()
            del result["results"]["bindings"][1000:]
            body = b"<html>Welcome</html>" if fault == "page" else json.dumps(result).encode()
            self.send_response(fault if isinstance(fault, int) else 200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            return self.wfile.write(body[: len(body) // 2] if fault == "broken" else body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.faults, server.queries = f"http://127.0.0.1:{server.server_port}/", [], []
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_it_gives_what_the_embedded_store_gives(connected, embedded, url, database_setting):
    remote, local = connected(url, database=database_setting).knowledge, embedded.knowledge
    keys = [*map(name_key, ("ZOE STONE", "The old port", "1701", ODD, "nobody"))]
    assert remote.entities_named(keys) == local.entities_named(keys) != {}
    for entities in (["Marn"], ["Port Avel", "1701"], [ODD], TOWNS):
        hops = remote.hops_from(entities)
        assert hops == local.hops_from(entities) != []
        for hop in hops:
            assert remote.follow(entities, hop, 5000) == local.follow(entities, hop, 5000)


def test_a_name_is_never_query_syntax(connected, url):
    knowledge = connected(url, copies_names=False).knowledge
    for name in ('x" } ?s ?p ?o } #', "<urn:a> } ?s ?p ?o } #>", "<urn:a{b}>", "_:b", "x\\", "a\nb", "\\u0022 }"):
        assert knowledge.hops_from([name]) == knowledge.follow([name], Hop(name, True), 9) == []
        assert knowledge.entities_named([name]) == {}


def test_a_question_gets_the_same_answer_and_the_projects_own_facts_count_too(connected, embedded, url, shipped_model):
    project, question = connected(url, copies_names=False), "Who is the mayor of the capital of Marn?"
    assert project.ask(question).answers == embedded.ask(question).answers
    assert project.ask(question).answers[0].text == "Zoë Stone"
    project.knowledge.add_facts([Fact("Zoë Stone", "spouse", "Imre")])
    assert project.knowledge.hops_from(["Zoë Stone"]) == [Hop("mayor", True), Hop("spouse")]
    disconnect(project.folder)
    assert Project.open(project.folder).knowledge.hops_from(["Zoë Stone"]) == [Hop("spouse")]


def test_a_numbered_relation_goes_by_its_english_label(connected, url):
    assert Flattened(connected(url).knowledge).hops_from(["<http://www.wikidata.org/entity/Q1>"]) == [
        Hop("place of birth")
    ]


def test_results_are_paged_and_entities_batched(connected, stand_in):
    knowledge = connected(stand_in.url).knowledge
    assert len(knowledge.entities_named(list(map(name_key, TOWNS)))) == len(TOWNS)
    stand_in.queries.clear()
    assert len(knowledge.follow(["Marn"], Hop("country", True), 5000)) == len(TOWNS)
    assert len(knowledge.follow(TOWNS, Hop("country"), 5000)) == len(TOWNS)
    assert len(stand_in.queries) == 3 + 5


@pytest.mark.parametrize("fault", [503, 429, "silent", "broken"])
def test_a_passing_fault_is_tried_again_and_a_lasting_one_is_named(stand_in, fault):
    endpoint, query = Endpoint(stand_in.url, 0.3), "SELECT ?s { ?s <urn:hoplens:country> ?o } ORDER BY ?s"
    stand_in.faults += [fault, None, fault]
    assert len(set(rows := list(endpoint.rows(query)))) == len(rows) == len(TOWNS)
    stand_in.faults += 3 * [fault]
    with pytest.raises(EndpointError, match=r"(status|silent|broke off).*3 times"):
        list(endpoint.rows(query))


@pytest.mark.parametrize(("fault", "message"), [(404, "status 404"), ("page", "no SPARQL result")])
def test_a_wrong_address_is_refused_at_once_and_nothing_changes(connected, stand_in, tmp_path, fault, message):
    stand_in.faults.append(fault)
    with pytest.raises(EndpointError, match=message) as error:
        connected(stand_in.url.replace("//", "//me:secret@"))
    assert "secret" not in str(error.value) and "sparql" not in (tmp_path / "remote/hoplens.toml").read_text()
    with pytest.raises(HoplensError, match="named like"):
        Endpoint("file:///etc", 1)


def test_an_evaluation_stops_when_the_endpoint_is_down(connected, stand_in, shipped_model):
    project = connected(stand_in.url)
    stand_in.shutdown()
    stand_in.server_close()
    with pytest.raises(EndpointError, match="could not be reached"):
        project.evaluate([Question("What is the capital of Marn?", answers=("Port Avel",))])
