import pytest
from sqlalchemy import update

from hoplens.annotations import Answer, HoplensError, Override, Question, RunInputs, Sentence, Settings, Trace
from hoplens.annotations.trace import TRACE_FORMAT
from hoplens.db.database import Database
from hoplens.db.runs import RunStore, runs

INPUTS = RunInputs(Settings(top_n=1), (Override("ban", "x"),), "me")
ANSWERED = Trace(TRACE_FORMAT, Question("Who?"), INPUTS, Sentence("Who?"), answers=(Answer("Ada", 0.5),))
UNANSWERED = Trace(TRACE_FORMAT, Question("Why?"), INPUTS, Sentence("Why?"), no_answer="Nothing linked.")


@pytest.fixture
def database(database_url):
    database = Database.open(database_url)
    yield database
    database.close()


def test_traces_come_back_whole_and_are_listed_newest_first(database):
    store = RunStore(database)
    first, second = store.add(ANSWERED), store.add(UNANSWERED)
    assert (store.get(first), store.get(second)) == (ANSWERED, UNANSWERED)
    assert [(run.id, run.question, run.answer) for run in store.recent()] == [
        (second, "Why?", None),
        (first, "Who?", "Ada"),
    ]
    with pytest.raises(HoplensError, match="no run 99"):
        store.get(99)


def test_a_newer_trace_is_listed_but_refused(database):
    store = RunStore(database)
    run = store.add(ANSWERED)
    with database.write() as connection:
        connection.execute(update(runs).values(format=TRACE_FORMAT + 1, trace={"another": "shape"}))
    assert store.recent()[0].id == run
    with pytest.raises(HoplensError, match=r"newer release.*Upgrade"):
        store.get(run)
