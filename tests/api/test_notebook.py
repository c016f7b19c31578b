import pytest
from support import ROOT


@pytest.mark.notebook
def test_the_example_runs_in_a_real_kernel(tmp_path, monkeypatch):
    import nbformat
    from nbclient import NotebookClient

    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    notebook = nbformat.read(ROOT / "docs/example.ipynb", as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells)
    # The kernel starts outside the checkout, so that it imports the installed package.
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in cells for output in cell.outputs]
    assert {output.output_type for output in outputs} == {"execute_result"}
    solved, move, frame, valid, casino, swept = (output.data for output in outputs)
    assert "Verdict: strategy" in solved["text/html"] and "<p>alice</p>\n<table>" in solved["text/html"]
    assert move["text/plain"] in ("0", "1") and "other_hat" in frame["text/html"]
    assert valid["text/plain"] == "(True, True)"
    assert "Verdict: strategy" in casino["text/html"]
    assert "<svg" in swept["text/html"] and "impossible (2)" in swept["text/html"]
