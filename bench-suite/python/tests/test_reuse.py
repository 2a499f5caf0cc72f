"""A sweep reuses a function's saved runs only while nothing that it depends on has changed."""

import os
import runpy
import subprocess
import sys
import threading

import joinbench
import pytest
from joinbench._identity import identity

SOURCE = """
import dataclasses, enum, functools, random
import numpy as np
import joinbench
import helpers

STEPS = 11
WEIGHTS = np.array([12.0])
NAMES = {"a", "b", "c13"}

class Move(enum.Enum):
    SWAP = 22

@dataclasses.dataclass
class Walk:
    length: int = 14
    @property
    def twice(self):
        return 15
    @staticmethod
    def start():
        return 16

@functools.cache
def depth(n):
    return depth(n - 1) if n else 17

def make(captured):
    @joinbench.planner(warm_starts=["centroid"])
    def mine(problem, search, setting=18):
        import late
        nested = lambda: [STEPS for _ in NAMES if _ in {"x", "y"}]
        return random.Random(19), captured, WEIGHTS, Walk(), Move.SWAP, depth(2), helpers.value(), nested, late
    return mine

from joinbench._identity import identity
print(identity(make(20)))
"""
FILES = {"main.py": SOURCE, "helpers.py": "def value(): return 21", "late.py": "VALUE = 23"}


def write(folder, old="", new=""):
    for name, text in FILES.items():
        (folder / name).write_text(text.replace(old, new))
    return str(folder / "main.py")


def test_every_edit_changes_the_identity(tmp_path, monkeypatch, capsys):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def after(old, new):
        runpy.run_path(write(tmp_path, old, new), run_name="__main__")
        del sys.modules["helpers"], sys.modules["late"]
        return capsys.readouterr().out

    original = after("", "")
    edits = [(str(number), "99") for number in range(11, 24)] + [("centroid", "median")]
    assert [old for old, new in [*edits, ("", "")] if after(old, new) == original] == [""]


def test_a_comment_and_a_new_process_change_nothing(tmp_path):
    def after(added, hash_seed):
        script = write(tmp_path, "STEPS = ", added + "STEPS = ")
        return subprocess.check_output([sys.executable, "-B", script], env=os.environ | {"PYTHONHASHSEED": hash_seed})

    assert after("", "1") == after("# A comment.\nUNUSED = 1\n", "2")


def test_a_function_with_no_digest_is_never_reused():
    lock = threading.Lock()
    mine = joinbench.planner(lambda problem, search: lock)
    assert identity(mine) != identity(mine)


def test_a_sweep_runs_only_what_was_edited(six, tmp_path):
    data = tmp_path / "data.txt"
    data.write_text("1")

    def runs_made(entry):
        def mine(problem, search):
            return {"region": ["a", "b"], "entry_r": entry, "entry_s": entry}

        totals, planners = [], ["naive", joinbench.planner(mine, files=[data])]
        results = joinbench.sweep(
            six, planners, out=tmp_path / "out", progress=lambda _, total, __: totals.append(total)
        )
        assert results.plan("mine")["entry_r"] == entry
        return totals[0]

    assert [runs_made(entry) for entry in ("a", "a", "b")] == [2, 0, 1]
    data.write_text("2")
    assert runs_made("b") == 1


def test_an_interrupted_run_is_not_saved(six, tmp_path):
    def mine(problem, search):
        search.improved({"region": ["a", "b"], "entry_r": "a", "entry_s": "a"})
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        joinbench.sweep(six, ["naive", mine], out=tmp_path)
    assert len([path for path in (tmp_path / "runs").rglob("*.json")]) == 1


def test_a_replaced_build_saves_nothing(six, tmp_path, monkeypatch):
    monkeypatch.setattr(joinbench._running, "_LIBRARY_AT_IMPORT", (0, 0))
    with pytest.raises(RuntimeError, match="restart"):
        joinbench.sweep(six, "naive", out=tmp_path)
