import re
from pathlib import Path

import nbformat
from nbclient import NotebookClient


def test_the_notebook_runs_and_shows_its_results(examples, tmp_path):
    notebook = nbformat.read(examples / "annealer.ipynb", as_version=4)
    drawn = []

    class Watcher(NotebookClient):
        def process_message(self, message, *arguments):
            drawn.extend(message["content"].get("data", {}).values())
            return super().process_message(message, *arguments)

    Watcher(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    for element in ("<progress", "<table", "<svg"):
        assert any(element in text for text in drawn)
    assert (tmp_path / "gaps.pdf").read_bytes().startswith(b"%PDF")


def test_the_manual_runs(examples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page, names = (examples.parent / "docs/python.md").read_text(), {"__name__": "manual"}
    for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(block, names)  # noqa: S102
    assert set(names["results"].to_pandas().status) <= {"feasible", "optimal", "time-limit"}


def test_the_readme_planner_costs_what_the_readme_says(examples, monkeypatch, capsys):
    monkeypatch.chdir(examples.parent)
    page = Path("README.md").read_text()
    exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0], {"__name__": "readme"})  # noqa: S102
    printed = re.search(r"near_the_sink +([\d,]+)", capsys.readouterr().out)
    assert f"It costs {printed[1]}," in page
