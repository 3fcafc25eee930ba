"""cmake --install and the Debian package, unpacked. fresh_roots.py installs the package."""

import re
import shlex

import pytest
from conftest import ROOT, environment_with, run_winnow
from stack import BUILD, run


def listed_in(help_text, heading, pattern):
    return re.findall(pattern, help_text.split(f"\n{heading}:\n")[1].split("\n\n")[0], re.MULTILINE)


COMMANDS = listed_in(run_winnow("--help").stdout, "Subcommands", r"^  (\S+)")


def options_of(command):
    return listed_in(run_winnow(command, "--help").stdout, "Options", r"^  (?:-\w,)?(--\S+)")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a prefix")
    # With the component named, the manifest of a real installation stays as it is.
    run("cmake", "--install", BUILD, "--prefix", folder, "--component", "Unspecified")
    return folder


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    """The package's files, with its control files in DEBIAN."""
    folder = tmp_path_factory.mktemp("package")
    environment = environment_with({"DPKG_DEB_COMPRESSOR_TYPE": "none"})
    archive = run(ROOT / "scripts/package.sh", BUILD, folder, env=environment).strip()
    run("dpkg-deb", "--raw-extract", archive, folder / "root")
    return folder / "root"


def test_the_installed_pages_have_what_they_link_to(prefix):
    pages = list((prefix / "share/doc/winnow").rglob("*.md"))
    links = [
        page.parent / link
        for page in pages
        for link in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text())
    ]
    assert len(links) > 100 and [link for link in links if not link.exists()] == []
    assert not list(prefix.rglob("node_modules"))


def test_the_man_page_has_every_word_of_every_commands_help(prefix):
    page = (prefix / "share/man/man1/winnow.1").read_text()
    page = page.replace(r"\-", "-").replace(r"\(aq", "'").replace(r"\&", "").replace(r"\e", "\\")
    sections = dict(re.findall(r"(?ms)^\.SS (\S+)\n(.*?)(?=^\.S[SH] )", page))
    assert list(sections) == COMMANDS and "serve" in COMMANDS

    for command in COMMANDS:
        text = re.sub(r".*-h,--help.*", "", run_winnow(command, "--help").stdout)
        missing = set(re.findall(r"[\w-]+", text)) - set(re.findall(r"[\w-]+", sections[command]))
        assert missing <= {"Usage", "Positionals", "Options", "TEXT", "REQUIRED"}
        assert re.findall(r"\.TP\n\.B (--\S+)", sections[command]) == options_of(command)[1:]


def complete(prefix, line):
    words = [str(prefix / "bin/winnow"), *line.split(" ")]
    script = f"""
        source {shlex.quote(str(prefix / "share/bash-completion/completions/winnow"))}
        COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}
        $(complete -p winnow | sed 's/.*-F //')
        echo "${{COMPREPLY[@]}}"
    """
    return run("bash", "-c", script).split()


def test_the_completion_has_every_command_and_option(prefix):
    assert complete(prefix, "") == COMMANDS
    for command in COMMANDS:
        assert complete(prefix, f"{command} -") == options_of(command)


@pytest.mark.parametrize(
    "line, expected",
    [
        ("lo", ["load"]),
        ("--v", ["--version"]),
        ("serve --pg-port 1 --d", ["--data-dir"]),
        ("sql --format t", ["table", "tsv"]),
        ("load logs --on-error ", ["refuse", "keep"]),
        ("load logs ", []),
        ("serve --config ", []),
        ("nonsense --nonsense ", []),
    ],
)
def test_the_completion_offers_choices_and_leaves_files_to_bash(prefix, line, expected):
    assert complete(prefix, line) == expected


def test_the_package_has_a_stripped_binary_and_what_it_needs(package):
    control = (package / "DEBIAN/control").read_text()
    version = run(package / "usr/bin/winnow", "--version").split()[1]
    assert f"\nVersion: {version}\n" in control
    depends = re.search(r"\nDepends: (.*)", control)[1]
    assert {"tzdata", "libssl3", "libsqlite3-0"} <= set(re.split(r"[, ]+", depends))
    assert ".symtab" not in run("readelf", "--sections", "--wide", package / "usr/bin/winnow")

    assert (package / "DEBIAN/conffiles").read_text() == "/etc/winnow/winnow.yaml\n"
    assert (package / "usr/share/man/man1/winnow.1.gz").exists()
    assert (package / "usr/share/bash-completion/completions/winnow").exists()
    # dpkg would remove with the package what the package owns.
    assert not (package / "var").exists()


def test_the_packages_settings_serve(package, start_server):
    server = start_server(arguments=["--config", package / "etc/winnow/winnow.yaml"])
    assert server.sql("SELECT source FROM system.settings WHERE name = 'listen'") == [("file",)]


def test_systemd_finds_no_fault_with_the_unit_and_little_exposed(package, tmp_path):
    text = (package / "lib/systemd/system/winnow.service").read_text()
    unit = tmp_path / "winnow.service"
    unit.write_text(text.replace("=/usr/bin/winnow", f"={package}/usr/bin/winnow"))
    assert run("systemd-analyze", "verify", "--man=no", "--recursive-errors=no", unit) == ""
    run("systemd-analyze", "security", "--offline=yes", "--threshold=20", unit)
