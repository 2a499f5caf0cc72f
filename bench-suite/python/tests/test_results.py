import pickle

import joinbench
import pandas as pd
import pytest


def untimed(document):
    if isinstance(document, dict):
        return {key: untimed(value) for key, value in document.items() if not key.endswith("seconds")}
    return [untimed(item) for item in document] if isinstance(document, list) else document


def files(folder):
    return sorted(path.relative_to(folder) for path in folder.rglob("*"))


@pytest.mark.parametrize("kind", ["compare", "lifetime"])
def test_results_and_folders_are_those_of_the_command(kind, six, examples, command, tmp_path):
    words = [kind, examples / "six-nodes.toml", "--planners=naive,graph-dp"]
    results = getattr(joinbench, kind)(six, ["naive", "graph-dp"])
    assert untimed(results.to_dict()) == untimed(command(*words, "--json"))
    command(*words, "--out", tmp_path / "theirs")
    assert untimed(joinbench.load_results(tmp_path / "theirs").to_dict()) == untimed(results.to_dict())

    copy = pickle.loads(pickle.dumps(results))
    copy.save(tmp_path / "ours", dpi=36)
    assert files(tmp_path / "ours") == files(tmp_path / "theirs")
    assert joinbench.load_results(tmp_path / "ours").to_dict() == copy.to_dict() == results.to_dict()
    assert "graph-dp" in repr(results) and "<table" in results._repr_html_()


def test_saving_spares_other_files(compared, tmp_path):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(ValueError, match="not written by joinbench"):
        compared.save(tmp_path)
    assert (tmp_path / "report.html").read_text() == "mine"
    with pytest.raises(ValueError, match="holds no results"):
        joinbench.load_results(tmp_path)


def test_the_data_frame_keeps_every_digit(compared):
    runs = compared.to_dict()["runs"]
    assert compared.to_pandas()[["planner", "cost"]].values.tolist() == [[run["planner"], run["cost"]] for run in runs]


def test_figures_and_tables_show_themselves_and_save(compared, tmp_path):
    assert "maps" in compared.figure_names()
    figure, table = compared.figure(labels={"split": "Ours <b>"}, page="acm"), compared.table(planners=["split"])
    assert "Ours &lt;b&gt;" in figure._repr_svg_()
    assert "split" in table._repr_html_() and table.to_pandas().planner.tolist() == ["split"]
    for item in (figure, table):
        item.save(tmp_path / "item.pdf")
        assert b"FontFile" in (tmp_path / "item.pdf").read_bytes()
        with pytest.raises(ValueError, match=r"\.pdf"):
            item.save(tmp_path / "item.docx")
    for look, fault in [({"name": "nothing"}, "gap-by-planner"), ({"page": "a4"}, "ieee"), ({"highlight": "x"}, "x")]:
        with pytest.raises(ValueError, match=fault):
            compared.figure(**look)


def test_a_sweep_is_that_of_the_command(six, examples, command, tmp_path):
    experiment = tmp_path / "experiment.toml"
    experiment.write_text(
        f'scenario = "{examples / "six-nodes.toml"}"\nplanners = ["graph-dp"]\nsweep.query.selectivity = [0.01, 0.5]\n'
    )
    command("sweep", experiment, "--out", tmp_path, "--no-plot")
    costs = pd.read_csv(tmp_path / "results.csv").cost.tolist()
    steps = []
    swept = [
        joinbench.sweep(experiment, progress=lambda *step: steps.append(step[:2])),
        joinbench.sweep(six, "graph-dp", over={"query.selectivity": [0.01, 0.5]}),
        joinbench.load_results(tmp_path),
    ]
    assert [[run["cost"] for run in results.to_dict()["runs"]] for results in swept] == [costs] * 3
    assert steps == [(0, 2), (1, 2), (2, 2)]


def test_a_terminal_gets_a_bar(six, capsys):
    joinbench.compare(six, "naive", progress=True)
    assert "0 of 1 runs" in capsys.readouterr().err


def test_the_best_known_plan_matches_its_record(tmp_path):
    entry = min(joinbench.suite.instances("region"), key=lambda entry: entry["nodes"])
    best = joinbench.suite.best_plan(entry["name"])
    assert joinbench.load(f"suite:{entry['name']}").cost(best) == pytest.approx(entry["best"])

    results = joinbench.suite.run("region", lambda problem, search: best, instances=[entry["name"]], out=tmp_path)
    (score,) = results.to_dict()["scoreboard"]["planners"]
    assert (score["solved"], score["best"], score["mean_gap"]) == (1, 1, 0)
    assert joinbench.load_results(tmp_path).to_dict() == results.to_dict()
    assert "Primal integral" in results.table().to_markdown()
