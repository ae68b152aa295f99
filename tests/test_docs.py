import os
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest

from mnemoscope import Memory
from mnemoscope_cli.main import cli

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS_PAGE = (ROOT / "docs" / "commands.md").read_text()


def blocks(text, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    assert found
    return found


def commands(group=cli, path=()):
    for name in group.list_commands(click.Context(group)):
        command = group.get_command(click.Context(group), name)
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))
        else:
            yield " ".join((*path, name)), command


def test_the_readmes_commands_do_what_it_says(tmp_path):
    [script] = blocks(PAGES[0].read_text(), "sh")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-ec", script], cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert re.search(r"contradiction .*8080.*9090", done.stdout)


@pytest.mark.parametrize(
    ("page", "printed"), [("README.md", "port 8444 0.46"), ("docs/commands.md", "prior     +0.300")]
)
def test_the_python_examples_run(tmp_path, monkeypatch, capsys, page, printed):
    monkeypatch.chdir(tmp_path)
    for example in blocks((ROOT / page).read_text(), "python"):
        exec(example, {})
    assert printed in capsys.readouterr().out


def test_every_command_and_option_is_documented():
    missing = []
    for name, command in commands():
        usage = re.search(rf"`{name}( [^`]*)?`", COMMANDS_PAGE)
        options = [max(each.opts, key=len) for each in command.params if isinstance(each, click.Option)]
        missing += [f"{name} {each}" for each in options if each not in usage[0]] if usage else [name]
    assert missing == []


def test_every_method_of_the_api_is_documented():
    methods = [name for name in vars(Memory) if not name.startswith("_")]
    assert [name for name in methods if not re.search(rf"[`.]{name}\(", COMMANDS_PAGE)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
