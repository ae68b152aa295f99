import pytest
from hypothesis import given
from hypothesis import strategies as st

from mnemoscope.distill.history.instructions import is_instance, told_by

LINT = "Run `make lint` before `git commit`"


@pytest.mark.parametrize(
    ("context", "statement", "rules"),
    [
        ("", "Always run `make lint` before committing.", [LINT]),
        ("", "Always run make lint before you commit", [LINT]),
        ("", "Before each commit: `make lint`", [LINT]),
        ("", "Never commit without running `make lint`", [LINT]),
        ("Before Every Commit", "CI fails if you skip it:\n\n```sh\nmake lint  # all\n```", [LINT]),
        ("Before committing", "Run `make lint`", [LINT]),
        ("", "Run `make build` before `make deploy`", ["Run `make build` before `make deploy`"]),
        ("", "Use pnpm, not npm", ["Use `pnpm`, not `npm`"]),
        ("", "Use `uv add` instead of `pip install`.", ["Use `uv add`, not `pip install`"]),
        ("", "Never run terraform apply", ["Never run `terraform apply`"]),
        ("", "Do not use `--no-verify`: it skips the hooks", ["Never run `--no-verify`"]),
        ("", "NEVER push directly to `main` - use a PR", ["Never run `git push origin main`"]),
        ("", "Before committing, run a gate (`ruff check`, `cargo check`, whatever fits)", []),
        ("", "Before committing, run the linter (`make lint`)", [LINT]),
        ("", "If you changed the schema, run `make gen` before committing", []),
        ("Before committing", "If the schema changed:\n\n```sh\nmake gen\n```", []),
        ("Before committing", "```sh\nmake all\nmake a\nmake b\nmake c\nmake d\n```", []),
        ("", "Never run `make reset` against production", []),
        (
            "",
            "**Do NOT run `make all` (or `make dist`) unless the user asks OR it is needed.** It is slow.",
            [],
        ),
        ("", "Never run `make reset` (or `make drop`) against production", []),
        ("", "Never run `make reset`: it is slow, except on a laptop", []),
        ("", "Never run `make reset`. Exception: a fresh checkout.", []),
        ("", "Use `uv add`, not `pip install`, when there is a lock file", []),
        ("", "Never push to main unless asked", []),
        ("", "If CI is red, never push to main", []),
        ("", "Never commit without running `make lint`, except for docs", []),
        ("If you are on the server", "Never run `make reset`", []),
        ("Before committing, if the schema changed", "Run `make gen`", []),
        ("", "Before committing, unless it is only docs:\n\n```sh\nmake lint\n```", []),
        ("", "Never run `make reset` (it hangs when offline)", ["Never run `make reset`"]),
        ("", "Never run `make reset`. If you must start over, ask.", ["Never run `make reset`"]),
        ("", "You do not need to run `make lint` before committing", []),
        ("", "Use ` `, not `npm`", []),
        ("", "Never use `any`; use `Map`, not `Object`", []),
        ("Before committing › Common failures", "Lint errors: run `make lint`", []),
    ],
)
def test_only_rules_that_hold_without_a_condition_are_read(context, statement, rules):
    assert [str(rule) for rule in told_by(statement, context).rules] == rules


@pytest.mark.parametrize(
    ("statement", "commands"),
    [
        ("Test with `go test ./...`, or run `tox`", ["go test ./...", "tox"]),
        ("```sh\n$ just db <name>\nls\n```", ["just db"]),
        ("`make docs` fails on macOS", []),
        ("Use `pnpm test`, not `npm test`", ["pnpm test"]),
        ("The server is started by `make up`", []),
    ],
)
def test_the_commands_that_a_fact_says_to_run(statement, commands):
    assert told_by(statement).commands == commands


@pytest.mark.parametrize(
    ("line", "command", "expected"),
    [
        ("CI=1 timeout 60 npm test -- -u", "npm run test", True),
        ("uv run python -m pytest", "pytest", True),
        ("git -C web commit -am x", "git commit", True),
        ("mise run lint:full", "mise run lint", False),
        ("grep make lint", "make lint", False),
        ("git push", "git push --force", False),
    ],
)
def test_a_command_is_known_behind_launchers_and_options(line, command, expected):
    assert is_instance(tuple(line.split()), command) is expected


PIECES = ["`", "```", "\n", " ", "run ", "use ", "never ", "before ", "commit", ", not ", "make", "--", "'"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2)).map("".join))
def test_any_text_can_be_read(text):
    assert all(is_instance(("x",), rule.command) in (True, False) for rule in told_by(text).rules)
