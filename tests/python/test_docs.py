import doctest
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [page for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")] if "```pycon" in page.read_text()]


def test_the_python_page_is_among_those_run():
    assert ROOT / "docs/python.md" in PAGES


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, patterns, tmp_path, monkeypatch):
    (tmp_path / "patterns").symlink_to(patterns)
    monkeypatch.chdir(tmp_path)
    text = re.sub(r"(?m)^```$", "", page.read_text())
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert attempted > 0 and failed == 0
