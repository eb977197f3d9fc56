import html
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import kith
import kith_binary


def test_tables_are_those_of_the_command_line(model):
    model.save("m.kith")
    for table, command in [
        (model.members(), ["export", "m.kith"]),
        (model.communities(), ["communities", "m.kith"]),
        (model.search("radio", top=2), ["search", "m.kith", "radio", "--top", "2"]),
    ]:
        subprocess.run([kith_binary.PATH, *command, "-q", "-o", "out.csv"], check=True, stdout=subprocess.DEVNULL)
        assert table.to_csv(index=False).splitlines()[0] == Path("out.csv").read_text().splitlines()[0]
        assert table.iloc[:, 0].astype(str).tolist() == pd.read_csv("out.csv", dtype=str).iloc[:, 0].tolist()


def test_search_finds_the_topic_from_any_thread(model):
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(model.search, ["chess", "bikes", "radio"] * 3))
    for i, result in enumerate(results):
        assert set(result[result["matched"]]["node"] // 12) == {i % 3}


def test_sets_suit_networkx(model, graph):
    assert nx.community.modularity(graph, model.sets()) > 0.5


def test_embeddings_follow_the_members(model):
    vectors, team = model.embeddings(), model.members()["node"].to_numpy() // 12
    distances = np.linalg.norm(vectors[:, None] - vectors, axis=2) + np.diag(np.full(36, np.inf))
    assert vectors.dtype == np.float32
    assert (team[distances.argmin(axis=1)] == team).all()


def test_a_saved_model_opens_and_its_file_may_be_replaced(model):
    model.save("m.kith")
    with kith.open(Path("m.kith")) as opened:
        Path("m.kith").write_text("gone")
        pd.testing.assert_frame_equal(opened.members(), model.members())
    with pytest.raises(kith.KithError, match="^m.kith: not a kith model$"):
        kith.open("m.kith")


def test_a_saved_model_knows_that_its_ids_were_text(links, nodes):
    with kith.fit(links.astype(str), nodes.astype(str), epochs=5) as model:
        model.save("m.kith")
    with kith.open("m.kith") as opened:
        assert opened.members()["node"].tolist() == nodes["id"].astype(str).tolist()


@pytest.mark.filterwarnings("ignore:To find text")
def test_predict_and_extend_place_a_new_node(model, links, nodes):
    links = pd.concat([links, pd.DataFrame({"source": 99, "target": [1, 2, 3]})])
    nodes = pd.concat([nodes, pd.DataFrame({"id": [99], "bio": ["chess endgames"]})])
    community = model.predict(links, nodes).set_index("node")["community"]
    assert community[99] == community[1]
    with model.extend(links, nodes) as grown:
        assert 99 in set(grown.search("endgames", k=2)["node"])


def test_rename(model):
    with model.rename({"1": "Club"}) as renamed:
        assert renamed.communities(1)["name"][0] == "Club"


def test_trends(links, nodes):
    with kith.fit(links, nodes.assign(year=2000 + nodes["id"] // 4), time="year", epochs=5) as model:
        assert len(model.trends(level=1)) >= 3


def test_a_model_and_its_figures_show_in_a_notebook(model):
    cell = model._repr_html_()
    assert cell.count("<") == 2 and "<script" in html.unescape(cell)
    assert repr(model) == "<kith.Model of 3 communities>"
    figure = model.plot("sizes")
    assert figure._repr_png_().startswith(b"\x89PNG")
    figure.save("sizes.svg")
    assert "<svg" in Path("sizes.svg").read_text()


def test_messages_keep_their_words(model, links):
    with pytest.raises(kith.UsageError, match="unknown flag: --no-such"):
        model.search("radio", no_such=1)
    with pytest.raises(kith.KithError, match="^absent.csv: no such file"):
        kith.fit("absent.csv")
    with pytest.warns(kith.KithWarning, match="^nodes: nodes of the graph that it does not list") as caught:
        kith.overlap(links, pd.DataFrame({"id": [0, 1, 2], "age": [5, 6, 8]}))
    assert caught[0].filename == __file__


@pytest.mark.filterwarnings("ignore::kith.KithWarning")
def test_text_is_never_a_flag_or_a_command(model, links, nodes):
    for query in ["--help", "--output=taken.csv", "$PATH; touch taken.csv", "-"]:
        try:
            assert "node" in model.search(query)
        except kith.UsageError as error:
            assert "flag" not in str(error)
    assert not Path("taken.csv").exists()
    odd = '--json,"a b"'
    assert kith.info(links, nodes.assign(**{odd: "x"}), ignore=odd)["columns"][-1] == {"name": odd, "role": "ignored"}
    links.to_csv("--links.csv", index=False)
    assert kith.info("--links.csv")["nodes"] == 36


def test_the_example_notebook_runs(library):
    notebook = library("nbformat").read(Path(__file__).parent.parent / "examples" / "tour.ipynb", as_version=4)
    library("nbclient").execute(notebook)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert {"text/html", "image/png"} <= {kind for output in outputs for kind in output.get("data", {})}
    assert any("\rreading" in output.get("text", "") for output in outputs)
