"""The whole recipe, a few steps long, on a miniature data folder."""

import gzip
import json
import shutil
import subprocess
from typing import get_args

import pytest
import torch
from safetensors.torch import load_file

from hoplens.annotations import HoplensError
from hoplens.annotations.identifiers import FREEBASE
from hoplens.model.training import train, trainer
from hoplens.model.training.data.analysis_sets import AnalysisSets
from hoplens.model.training.feeding import Feeder
from hoplens.model.training.recipe import TaskName, Teachers, read_recipe

TREE = (
    "# text = Towns have ports?\n1\tTowns\t_\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\thave\t_\tVERB\t_\t_\t0\troot\t_\t_\n"
    "3\tports\t_\tNOUN\t_\t_\t2\tobj\t_\t_\n4\t?\t_\tPUNCT\t_\t_\t2\tpunct\t_\t_\n\n"
)
FILMS = "Dawn|directed_by|Imre\nDawn|written_by|Sol\nDusk|directed_by|Imre\n"
MENTIONS = [[{"sent_id": 0, "pos": [0, 1], "type": "LOC"}], [{"sent_id": 0, "pos": [2, 3], "type": "LOC"}]]
READING = {
    "_id": "1", "question": "Who made Dawn?", "answer": "Imre", "supporting_facts": [["Dawn", 1]],
    "context": [["Dawn", ["Dawn is a film.", " Imre made it."]], ["Dusk", ["Dusk is a song."]]],
}  # fmt: skip
CLAIM = {
    "claim": "Dawn is a film.", "label": "SUPPORTS", "evidence": [[[1, 1, "Dawn", 2]]],
    "evidence_sentences": [["Dawn", 2, "Dawn is a film ."]],
}  # fmt: skip
WEB = {
    "ID": "1", "question": "Who is the mayor of Avel?", "mentions": ["Avel"], "answers": [{"answer_id": "m.2"}],
    "gold_triples": [["m.1", "place.town.mayor", "m.2"]],
}  # fmt: skip
FILES = {
    "ud-en-ewt/en_ewt-ud-train.conllu.gz": TREE,
    "ud-en-ewt/en_ewt-ud-dev.conllu.gz": TREE,
    "gum-open/gum-train.conllu.gz": TREE,
    "gum-open/gum-train.silver.ptb.gz": "(ROOT (S (NP (NNS Towns)) (VP (VBP have) (NP (NNS ports))) (. ?)))",
    "masc-ptb/letter.mrg": "( (S (NP-SBJ (-NONE- *)) (VP (VB Go))))",
    "uner-en-ewt/en_ewt-ud-dev.iob2.gz": "# newdoc id = 1\n1\tAvel\tB-LOC\n2\tsleeps\tO\n",
    "ud-en-atis/en_atis-ud-train.conllu.gz": TREE,
    "re-docred/dev_revised.json.gz": [
        {"sents": [["Avel", "in", "Marn"]], "vertexSet": MENTIONS, "labels": [{"h": 0, "t": 1, "r": "P17"}]}
    ],
    "re-docred/test_revised.json.gz": [],
    "fewrel/val_wiki.json.gz": {
        "P26": [{"tokens": ["Sol", "wed", "Imre"], "h": ["", "", [[0]]], "t": ["", "", [[2]]]}]
    },
    "wikigold/wikigold.conll.txt.gz": "Port I-LOC\nAvel I-LOC\nsleeps O\n",
    **{
        f"crossner/{name}-{part}": "Sol\tB-writer\nleft\tO\n"
        for name in ("ai", "literature", "politics", "science")
        for part in ("train.txt", "dev.txt.gz")
    },
    "mintaka/mintaka_dev.json.gz": 401
    * [{"question": "Where is Avel?", "questionEntity": [{"entityType": "entity", "span": [9, 13]}]}],
    "fewrel/pid2name.json": {"P1": ["keeper", ""], "P2": ["kept by", ""]},
    "hotpotqa/train.jsonl.gz": READING,
    "hotpotqa/support_text_only.jsonl.gz": {"question": "Who made it?", "answer": "Sol", "supporting_text": "Sol did."},
    "hotpotqa/r4c_derivations.jsonl.gz": {"derivations": [[["Dawn", 1, ["Dawn", "was made by", "Imre"]]]]},
    "2wiki/train.jsonl.gz": 51 * (json.dumps(READING | {"evidences": [["Dawn", "maker", "Imre"]]}) + "\n"),
    "fever/train.jsonl.gz": 401 * (json.dumps(CLAIM) + "\n"),
    "cwq/train.jsonl.gz": WEB,
    "cwq/freebase_pool.nt.gz": f'{FREEBASE}m.1> {FREEBASE}type.object.name> "Avel" .\n',
    **{f"pathquestion/PQL-{n}H.txt.gz": "who is Avel 's mayor ?\tSol\tAvel#__town__mayor#Sol\n" for n in (2, 3)},
    **{f"metaqa/{hops}hop_train.txt.gz": 303 * "who directed or written [Dawn]\tImre\n" for hops in (1, 2, 3)},
    "metaqa/kb.txt.gz": FILMS,
    "metaqa/kb_half.txt.gz": FILMS,
    "metaqa/documents.jsonl.gz": {"title": "Dawn", "text": "Dawn was directed by Imre."},
}
FIRST_STAGE = """
checkpoint_every = 3
model.width = 24
[[stages]]
encoder_rate = 1e-3
head_rate = 1e-2
batches = { trees = 1, entities = 1, relations = 1, similarity = 1, link = 1, paths = 3, reading = 1 }
"""
SECOND_STAGE = '[[stages]]\nhead_rate = 1e-2\nbatches = { reasoning = 3, "reading runs" = 1, "text paths" = 1 }\n'


@pytest.fixture
def train_into(tmp_path, tiny_encoder):
    for name, value in FILES.items():
        path, data = tmp_path / "data" / name, (value if isinstance(value, str) else json.dumps(value)).encode()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(data) if name.endswith(".gz") else data)

    def train_into(name, recipe, **options):
        (tmp_path / "recipe.toml").write_text(recipe)
        train(
            tmp_path / "data", tmp_path / f"{name}.safetensors", tmp_path / "recipe.toml", str(tiny_encoder), **options
        )
        return load_file(tmp_path / f"{name}.safetensors")

    return train_into


def changed_modules(before, after):
    return {name.partition(".")[0] for name in after if not torch.equal(before[name], after[name])}


def test_every_module_learns_and_the_second_stage_leaves_the_encoder_alone(train_into, tmp_path):
    final = train_into("weights", FIRST_STAGE + SECOND_STAGE)
    start, middle = (load_file(tmp_path / f"weights-checkpoints/stage-{n}-start.safetensors") for n in (1, 2))
    assert changed_modules(start, middle) == {name.partition(".")[0] for name in final} - {"reasoner"}
    assert changed_modules(middle, final) == {
        "reasoner", "screener", "sentence_layer", "extractor", "answer_layer", "name_matcher", "hop_scorer",
        "path_state",
    }  # fmt: skip


def test_a_resumed_training_ends_where_an_unbroken_one_does(train_into, monkeypatch):
    unbroken = train_into("unbroken", FIRST_STAGE)
    learn, progresses = trainer.Trainer._learn, []

    def stop_once(self, progress):
        progresses.append(progress)
        if len(progresses) == 5:
            raise KeyboardInterrupt
        learn(self, progress)

    monkeypatch.setattr(trainer.Trainer, "_learn", stop_once)
    with pytest.raises(KeyboardInterrupt):
        train_into("broken", FIRST_STAGE)
    assert not changed_modules(unbroken, train_into("broken", FIRST_STAGE))
    assert progresses[5] == 3 / 9


def test_helper_processes_make_the_same_lessons(train_into, monkeypatch):
    alone = train_into("alone", FIRST_STAGE, only=["reading", "paths"])
    monkeypatch.setattr("hoplens.model.training.Feeder", lambda make, with_helpers: Feeder(make, True))
    assert not changed_modules(alone, train_into("helped", FIRST_STAGE, only=["reading", "paths"]))


def test_two_processes_train_as_one_does(train_into, two_processes, tiny_encoder, tmp_path):
    train_into("one", "batches_a_step = 2\n" + FIRST_STAGE)
    options = ["--data", "data", "--recipe", "recipe.toml", "--encoder", tiny_encoder, "-o", "two.safetensors"]
    subprocess.run([*two_processes, "train", *options], cwd=tmp_path, check=True)
    one, two = (load_file(tmp_path / f"{name}-checkpoints/stage-1.safetensors") for name in ("one", "two"))
    assert one.keys() == two.keys() and (tmp_path / "two.safetensors").exists()
    # Before a softmax, a bias's gradient is only rounding, which the optimiser scales up.
    # The ranker's are nearly so. The bound is a hundredth of one step's size.
    assert max((one[name] - two[name]).abs().mean() for name in one if "bias" not in name) < 1e-4


def test_a_task_that_runs_beside_the_others_is_learnt(train_into, tiny_weights):
    trained = train_into("weights", FIRST_STAGE + 'beside = "reading"', start=tiny_weights, only=["reading", "trees"])
    assert {"extractor", "tagger", "encoder"} <= changed_modules(load_file(tiny_weights), trained)


def test_a_larger_teacher_labels_text_that_the_model_then_learns_from(train_into, other_tiny_encoder, tmp_path):
    teacher = f"teachers.larger.encoder = {str(other_tiny_encoder)!r}\nteachers.larger.copies = 2\nmodel.width = 24\n"
    teacher += "teachers.larger.stage = { encoder_rate = 1e-3, head_rate = 3e-2, batches = { relations = 20 } }\n"
    stage = '[[stages]]\nhead_rate = 1e-2\nbatches = { "taught text" = 1, "taught questions" = 1 }'
    context = {"context": [["Avel", ["Avel in Marn ."]], ["Orm", ["Orm in Marn again"]]]}
    (tmp_path / "data/2wiki/train.jsonl.gz").write_bytes(gzip.compress(json.dumps(READING | context).encode()))
    trained = train_into("weights", teacher + stage)
    (labels,) = tmp_path.glob("weights-checkpoints/taught-text-*")
    by_text = {sentence["text"]: sentence for sentence in json.loads(labels.read_text())}
    assert "Avel in Marn ." not in by_text  # Re-DocRED has it
    assert "tagger" in changed_modules(load_file(tmp_path / "weights-checkpoints/stage-1-start.safetensors"), trained)
    assert any(0 < one["confidence"] <= 1 for sentence in by_text.values() for one in sentence.get("relations", ()))
    with pytest.raises(HoplensError, match=r"needs \[teachers\.larger\]"):
        train_into("untaught", stage)


def test_a_hub_reader_learns_a_low_rank_change_from_answers_alone(train_into, tmp_path):
    recipe = "model.reader_rank = 2\n[[stages]]\nencoder_rate = 1e-2\nhead_rate = 1e-2\nbatches = { answers = 3 }"
    trained = train_into("reader", recipe)
    changes = {name: weight for name, weight in trained.items() if name.startswith("encoder.transformer")}
    assert all(2 in weight.shape and weight.any() for weight in changes.values())
    assert len(changes) == 2 * 2 * 6  # two matrices for each of two layers' six
    with pytest.raises(HoplensError, match="`answers` alone"):
        train_into("reader", recipe.replace("answers", "paths"))


def test_tasks_can_be_switched_off_and_training_goes_on_from_given_weights(train_into, tiny_weights):
    frozen = FIRST_STAGE.replace("encoder_rate = 1e-3", "")
    trained = train_into("weights", frozen, start=tiny_weights, only=["trees", "similarity"], without=["trees"])
    assert changed_modules(load_file(tiny_weights), trained) == {"similarity", "ranker"}
    with pytest.raises(HoplensError, match="no task 'tress'"):
        train_into("weights", FIRST_STAGE, without=["tress"])


def test_training_the_upper_layers_leaves_the_lower_ones_alone(train_into, tiny_weights):
    before = load_file(tiny_weights)
    after = train_into("weights", FIRST_STAGE + "upper_layers_only = true", start=tiny_weights, only=["reading"])
    changed = [name for name in after if name.startswith("encoder.") and not torch.equal(before[name], after[name])]
    assert changed
    assert all(".layer.1." in name for name in changed)


def test_teachers_label_once_and_their_labels_are_trained_on(train_into, tiny_encoder, spacy_pipeline, tmp_path):
    from transformers import AutoTokenizer, BertForTokenClassification

    teacher = BertForTokenClassification.from_pretrained(tiny_encoder, id2label={0: "O", 1: "B-ORG"})
    teacher.classifier.bias.data[1] = 20
    teacher.save_pretrained(tmp_path / "teacher")
    AutoTokenizer.from_pretrained(tiny_encoder).save_pretrained(tmp_path / "teacher")
    teachers = Teachers(str(tmp_path / "teacher"), str(spacy_pipeline))
    sets = AnalysisSets(tmp_path / "data", teachers, tmp_path)
    named, parsed = (
        next(example.sentence for example in examples if example.sentence.text == "Who made Dawn?")
        for examples in (sets.entities, sets.trees)
    )
    assert [span.label for span in named.entities] == 4 * ["ORG"]
    assert [token.dependency for token in parsed.tokens].count("root") == 1
    shutil.rmtree(tmp_path / "teacher")
    assert AnalysisSets(tmp_path / "data", teachers, tmp_path).entities == sets.entities


@pytest.mark.parametrize("name", ["fast", "paper"])
def test_each_preset_mixes_every_task(name):
    recipe = read_recipe(name)
    left_out = {"answers"} | (set() if recipe.teachers.larger else {"taught text", "taught questions"})
    assert {task for stage in recipe.stages for task in stage.batches} == set(get_args(TaskName)) - left_out


def test_checkpoints_of_another_recipe_are_not_used(train_into):
    train_into("weights", FIRST_STAGE)
    with pytest.raises(HoplensError, match="another recipe"):
        train_into("weights", "seed = 1\n" + FIRST_STAGE)


def test_a_misspelt_recipe_and_a_missing_file_are_named(train_into, tmp_path):
    with pytest.raises(HoplensError, match="tress"):
        train_into("weights", FIRST_STAGE.replace("trees", "tress"))
    (tmp_path / "data/cwq/train.jsonl.gz").unlink()
    with pytest.raises(HoplensError, match=r"cwq/train\.jsonl\.gz"):
        train_into("weights", FIRST_STAGE)
