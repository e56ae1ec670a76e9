"""Installs the build in PARZEN_BUILD, moves the prefix, and uses it as a stranger would."""

import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
EXAMPLE = HERE / "example.c"


def run(*words, **settings):
    return subprocess.run(words, check=True, text=True, stdout=subprocess.PIPE, **settings).stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    first = tmp_path_factory.mktemp("install") / "first"
    run("cmake", "--install", os.environ["PARZEN_BUILD"], "--prefix", first)
    return first.rename(first.with_name("moved"))


@pytest.fixture(scope="module")
def options(prefix):
    """The long options of each command."""
    commands = re.findall(r"^  parzen (\w+)", run(prefix / "bin/parzen", "--help"), re.M)
    assert {"search", "predict"} <= set(commands)
    pattern = re.compile(r"^  (?:-\w, )?(--[\w-]+)", re.M)
    return {command: pattern.findall(run(prefix / "bin/parzen", command, "--help")) for command in commands}


def check_example(program, prefix):
    table = prefix / "share/parzen/config/data/wine.csv"
    found = json.loads(run(prefix / "bin/parzen", "search", table, "--max-size", "3", "--json", "-q"))
    best = found["top"][0]
    assert run(program, table) == f"{best['correct']} of 178 correct with {' '.join(best['features'])}\n"
    failed = subprocess.run([program, prefix / "absent.csv"], capture_output=True, text=True)
    assert failed.returncode == 2 and "absent.csv" in failed.stderr


def test_example_builds_with_pkg_config(prefix, tmp_path):
    folder = next(prefix.rglob("parzen.pc")).parent
    flags = shlex.split(
        run("pkg-config", "--cflags", "--libs", "parzen", env=os.environ | {"PKG_CONFIG_PATH": folder})
    )
    run("cc", "-std=c99", "-pedantic-errors", EXAMPLE, *flags, f"-Wl,-rpath,{folder.parent}", cwd=tmp_path)
    check_example(tmp_path / "a.out", prefix)


def test_example_builds_with_cmake(prefix, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.22)
        project(example C)
        find_package(parzen {run(prefix / "bin/parzen", "--version").split()[1]} REQUIRED)
        add_executable(example "{EXAMPLE}")
        target_link_libraries(example PRIVATE parzen::parzen)""")
    run("cmake", "-S", tmp_path, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path)
    check_example(tmp_path / "example", prefix)


def test_docs_show_the_example(prefix):
    assert f"```c\n{EXAMPLE.read_text()}```" in (prefix / "share/parzen/docs/library.md").read_text()


def test_library_exports_the_header_and_no_other_function(prefix):
    declared = set(re.findall(r"\b(pz_\w+)\(", run("cc", "-E", prefix / "include/parzen.h")))
    exported = set(re.findall(r" T (\w+)", run("nm", "--dynamic", next(prefix.rglob("libparzen.so")))))
    assert "pz_search" in declared and declared == exported


def test_example_experiment_runs(prefix, tmp_path):
    run(prefix / "bin/parzen", "run", prefix / "share/parzen/config/quick-start.cfg", "-q", cwd=tmp_path)
    assert any((tmp_path / "quick-start-results").iterdir())


def test_manual_has_every_command_and_option(prefix, options):
    page = prefix / "share/man/man1/parzen.1"
    assert run("groff", "-man", "-Tutf8", "-ww", "-z", page, stderr=subprocess.STDOUT) == ""
    text = run("groff", "-man", "-Tascii", "-P-cbou", "-rLL=300n", page)
    takers = {}
    for heading, body in re.findall(r"^   For (.*)\n((?:    .*\n|\n)+)", text, re.M):
        for option in re.findall(r"^ {7}(?:-\w, )?(--[\w-]+)", body, re.M):
            takers.setdefault(option, set()).update(
                options if heading == "every command" else heading.split(", ")
            )
    for command, taken in options.items():
        assert re.search(rf"^ +parzen {command}\b", text, re.M)
        assert set(taken) == {option for option in takers if command in takers[option]}


def complete(prefix, *words):
    script = """source "$0"; compopt() { echo "$2"; }
        COMP_WORDS=(parzen "$@") COMP_CWORD=$#; _parzen; echo "${COMPREPLY[@]}" """
    return run("bash", "-c", script, prefix / "share/bash-completion/completions/parzen", *words).split()


def test_completion_has_every_command_and_option(prefix, options):
    assert complete(prefix, "") == [*options, "--help", "--version"]
    for command, taken in options.items():
        assert sorted(complete(prefix, command, "--")) == sorted(taken)


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        (["val"], ["validate"]),
        (["search", "--max-s"], ["--max-size"]),
        (["search", "--priors", ""], ["equal", "empirical"]),
        (["search", "--priors", "="], ["equal", "empirical"]),
        (["search", "--priors", "=", "em"], ["empirical"]),
        (["search", "--max-size", ""], []),
        (["search", "--json", ""], ["default"]),
        (["train", "-o", ""], ["default"]),
        (["extract", "--overlays", ""], ["dirnames"]),
    ],
)
def test_completion_offers(prefix, words, offered):
    assert complete(prefix, *words) == offered
