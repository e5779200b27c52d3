"""Two processes, started by torchrun on this computer, give what one gives."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from hoplens.annotations import Fact
from hoplens.app import Project

PROGRAM = Path(sys.executable).with_name("hoplens")


@pytest.mark.parametrize("command", ["predict", "eval", "analyze"])
def test_two_give_what_one_gives(command, tmp_path, tiny_weights, tiny_model, two_processes):
    with Project.create(tmp_path, weights=tiny_weights) as project:
        project.knowledge.add_facts(Fact(f"Town {n}", "river", f"River {n % 5}") for n in range(70))
    key, count = ("text", 2101) if command == "analyze" else ("question", 69)
    lines = (json.dumps({key: f"What is the river of Town {n}?", "answers": ["River 1"]}) for n in range(count))
    (tmp_path / "in.jsonl").write_text("\n".join(lines))
    results = []
    for program, output in (([PROGRAM], tmp_path / "one.jsonl"), (two_processes, tmp_path / "two.jsonl")):
        arguments = ["-p", tmp_path, command, tmp_path / "in.jsonl", *["-o", output] * (command != "eval")]
        printed = subprocess.run([*program, *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout
        results.append(printed if command == "eval" else output.read_text())
    assert results[0] == results[1] != ""
