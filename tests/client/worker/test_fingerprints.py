from pathlib import Path, PurePosixPath

import sttt_client.engine
import sttt_protocol.guide
from sttt_client.worker.fingerprints import fingerprints
from sttt_client.worker.source_files import SourceFile

SEARCH = "".join(f"def depth_{number}(turn):\n    return {number}\n" for number in range(20))


def of(files):
    sources = [SourceFile(PurePosixPath(name), "python", text) for name, text in files.items()]
    return {one.name: one for one in fingerprints(sources)}


def test_spacing_makes_no_difference_and_small_files_and_tests_have_none():
    respaced = SEARCH.replace("\n", "\r\n\r\n").replace("    ", "\t")
    found = of({"a.py": SEARCH, "b.py": respaced, "c.py": SEARCH + "#", "d.py": "import a"})
    assert found["a.py"].digest == found["b.py"].digest != found["c.py"].digest
    assert "d.py" not in found and list(of({"d.py": "import a", "tests/a.py": SEARCH})) == ["d.py"]


def test_our_own_files_are_known_under_any_name():
    house = Path(sttt_client.engine.__file__).with_name("medium.py").read_text()
    starter = Path(sttt_protocol.guide.__file__).parent.joinpath("starters/bot.py").read_text()
    found = of({"mine.py": house, "bot.py": starter, "own.py": SEARCH})
    origins = {name: one.origin for name, one in found.items()}
    assert origins == {"mine.py": "house", "bot.py": "starter", "own.py": None}
