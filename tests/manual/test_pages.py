"""The manual's links lead somewhere, and the README shows real output."""

import re

from support import ROOT, synth

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("results/**/README.md")]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_and_anchor_exists():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, path, anchor))
    assert broken == []


def test_the_readme_shows_a_real_explanation(tmp_path):
    synth("prove", "seven-cards", "--out", "out/seven", cwd=tmp_path)
    page = synth("explain", "seven-cards", "out/seven", cwd=tmp_path).stdout
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert f"$ synth explain seven-cards out/seven\n{page}```" in readme


def test_the_page_on_trust_names_real_files_and_the_whole_kernel():
    named, folder = set(), ""
    for path in re.findall(r"`([\w/]+(?:\.py|/))`", prose(ROOT / "docs" / "trust.md")):
        folder = path.rpartition("/")[0] if "/" in path else folder
        found = ROOT / "synth" / folder.removeprefix("synth") / path.rpartition("/")[2]
        if found.is_dir() and path != "synth/":
            named |= set(found.glob("*.py"))
        elif path not in ("synth/", "checker.py"):
            assert found.is_file(), path
            named.add(found)
    assert {path for path in (ROOT / "synth" / "kernel").rglob("*.py") if path.stem != "__init__"} <= named
