"""Builds the example bots offline, from Debian's packages."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
GO_PATH, CRATES, MAVEN = "/usr/share/gocode", "/usr/share/cargo/registry", "/usr/share/maven-repo"


class Example(NamedTuple):
    needs: list[str]  # programs, and patterns for paths from the root
    build: str
    run: list[str]


LANGUAGES = {
    "python": Example([], "", [sys.executable, f"{EXAMPLES}/python/bot.py"]),
    "javascript": Example(
        ["node", f"{EXAMPLES}/javascript/node_modules/@msgpack"],
        "",
        ["node", f"{EXAMPLES}/javascript/bot.js"],
    ),
    "go": Example(
        ["go", f"{GO_PATH}/src/github.com/vmihailenco/msgpack/v5"],
        f"GO111MODULE=off GOPATH={GO_PATH} go build -o bot",
        ["{folder}/bot"],
    ),
    "rust": Example(
        ["cargo", f"{CRATES}/rmp-serde-*", f"{CRATES}/serde_derive-*"],
        "cargo build --offline --config 'source.crates-io.replace-with=\"debian\"' "
        f"--config 'source.debian.directory=\"{CRATES}\"' --config profile.dev.debug=false",
        ["{folder}/target/debug/bot"],
    ),
    "java": Example(
        ["mvn", f"{MAVEN}/org/msgpack", f"{MAVEN}/org/apache/maven/plugins/maven-shade-plugin"],
        f"mvn --offline --quiet -Dmaven.repo.local={MAVEN} package",
        ["java", "-XX:TieredStopAtLevel=1", "-jar", "{folder}/target/bot.jar"],
    ),
    "cpp": Example(
        ["cmake", "c++", "/usr/include/msgpack.hpp", "/usr/include/boost/asio"],
        "cmake -B build && cmake --build build",
        ["{folder}/build/bot"],
    ),
}


def built(language, builds):
    """The command that runs this example. It is built in `builds`, unless it is there already."""
    example, folder = LANGUAGES[language], builds / language
    for need in example.needs:
        if not (any(Path("/").glob(need[1:])) if need[0] == "/" else shutil.which(need)):
            pytest.skip(f"needs {need}, which .ci/run installs")
    if example.build:
        with (builds / f"{language}.lock").open("w") as lock:
            os.lockf(lock.fileno(), os.F_LOCK, 0)  # parallel test processes share one build
            if not (folder / "done").exists():
                left_out = shutil.ignore_patterns("build", "target", "Cargo.lock")
                shutil.copytree(EXAMPLES / language, folder, ignore=left_out, dirs_exist_ok=True)
                subprocess.run(example.build, shell=True, cwd=folder, check=True)
                (folder / "done").touch()
    return [word.replace("{folder}", str(folder)) for word in example.run]
