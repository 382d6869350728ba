import io
import os
import random
import stat
import zipfile

import pytest

from sttt_client.files import BadFile
from sttt_client.submissions.archives import MB, pack, unpack


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text, method)
    return buffer.getvalue()


def listing(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in files)


@pytest.mark.parametrize(
    "names",
    [
        ["bot.py", "lib/util.py"],
        ["My Bot/", "My Bot/bot.py", "My Bot/lib/util.py"],
        ["a/b/bot.py", "a/b/lib/util.py", "a/.DS_Store", "__MACOSX/a/._bot.py", "Thumbs.db"],
        ["bot\\bot.py", "bot\\lib\\", "bot\\lib\\util.py", "bot\\desktop.ini"],
        ["./bot.py", "./lib/util.py", ".git/config", "lib/__pycache__/util.pyc"],
    ],
)
def test_an_archive_is_taken_as_meant(tmp_path, names):
    unpack("Bot.ZIP", zipped(dict.fromkeys(names, "")), tmp_path)
    assert listing(tmp_path) == ["bot.py", "lib/util.py"]


def link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"../outside.py": ""}, "'../outside.py' is a path that leaves"),
        ({"a\\..\\..\\outside.py": ""}, "outside.py' is a path that leaves"),
        ({"/absolute.py": ""}, "'/absolute.py' is a path that leaves"),
        ({"C:/drive.py": ""}, "'C:/drive.py' is a path that leaves"),
        ({link("secrets"): "../secret"}, "'secrets' in the zip is a link"),
        ({"zeros": bytes(2 * MB)}, "with 'zeros', 'bot.zip' unpacks to more than 1 MB"),
        (dict.fromkeys(map(str, range(2001)), ""), "more than 2000 files"),
        ({"a": "", "a/b": ""}, "'a' in the zip is both a file and a folder"),
        ({"./bot.py": ""}, "'./bot.py' is in the zip twice"),
        ({"x" * 300: ""}, "too long"),
    ],
)
def test_a_harmful_archive_is_refused_by_name_before_anything_is_written(tmp_path, files, words):
    with pytest.raises(BadFile, match=words):
        unpack("bot.zip", zipped({"bot.py": "", **files}), tmp_path / "in" / "side", MB)
    assert not list(tmp_path.iterdir())


def test_other_archives_and_methods_are_named(tmp_path):
    with pytest.raises(BadFile, match="not a zip"):
        unpack("bot.tar.gz", b"...", tmp_path)
    with pytest.raises(BadFile, match="choose Deflate"):
        unpack("bot.zip", zipped({"bot.py": ""}, zipfile.ZIP_LZMA), tmp_path)


def test_a_damaged_zip_is_refused_or_stays_within_its_bounds(tmp_path):
    whole, chance = zipped({"bot.py": "a" * 500, "lib/b.py": "b" * 500}), random.Random(1)
    refused = 0
    for number in range(600):
        data = bytearray(whole)
        data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            unpack("bot.zip", bytes(data), tmp_path / str(number), MB)
        except BadFile:
            refused += 1
    assert refused > 100
    assert all(path.stat().st_size <= 500 for path in tmp_path.rglob("*") if path.is_file())


def test_a_folder_packs_to_the_same_bytes_without_its_clutter(tmp_path):
    names = ["bot.py", "lib/util.py", ".git/HEAD", "venv/pyvenv.cfg", "target/CACHEDIR.TAG"]
    for name in names:
        (path := tmp_path / "mine" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(name)
    name, data = pack(tmp_path / "mine", MB)
    os.utime(tmp_path / "mine" / "bot.py", (0, 0))
    assert pack(tmp_path / "mine", MB) == ("mine.zip", data)
    unpack(name, data, tmp_path / "out")
    assert listing(tmp_path / "out") == names[:2]


def test_what_is_too_large_or_empty_is_refused_at_home(tmp_path):
    with pytest.raises(BadFile, match="no files"):
        pack(tmp_path, MB)
    (tmp_path / "book").write_bytes(random.Random(1).randbytes(MB + 1))
    for path in tmp_path, tmp_path / "book":
        with pytest.raises(BadFile, match="the limit is 1 MB"):
            pack(path, MB)


@pytest.mark.parametrize("as_a_zip", [False, True])
def test_what_tools_have_made_is_left_out(tmp_path, as_a_zip):
    lock = '{"packages": {"node_modules/jest": {"dev": true}, "node_modules/dice": {}}}'
    kept = {"package-lock.json": lock, "node_modules/dice/index.js": ""}
    kept |= {"c/CMakeLists.txt": "", "c/CMakeCache.txt": ""}
    made = ["node_modules/jest/a/b.js", "out/CMakeCache.txt", "out/a/b.c", "env/pyvenv.cfg"]
    files = kept | dict.fromkeys(made, "")
    for name, text in files.items():
        (tmp_path / "mine" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "mine" / name).write_text(text)
    data = zipped(files) if as_a_zip else pack(tmp_path / "mine", MB)[1]
    unpack("bot.zip", data, out := tmp_path / "unpacked")
    found = {path.relative_to(out).as_posix() for path in out.rglob("*") if path.is_file()}
    assert found == kept.keys()
