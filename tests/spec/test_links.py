"""The links between the project's pages lead somewhere."""

import re

import pytest

from tests.spec.prose import SPEC

ROOT = SPEC.parent
DOCS = sorted(ROOT.glob("docs/*.md"))
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", ROOT / "examples/README.md", *DOCS]
PAGES += sorted(SPEC.rglob("*.md"))


def links(page):
    """Each as the file that it names, and its anchor."""
    found = re.findall(r"\]\((?!https://)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
    return [(page.parent / (path or page.name), anchor) for path, anchor in found]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


@pytest.mark.parametrize("folder", [ROOT, SPEC], ids=["docs", "spec"])
def test_a_readme_leads_to_every_page(folder):
    pages = DOCS if folder == ROOT else folder.rglob("*.md")
    index = folder / "README.md"
    assert set(pages) - {index} <= {target for target, _ in links(index)}
