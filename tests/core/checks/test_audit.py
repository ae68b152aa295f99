import json
import os
import shutil

import pytest

from mnemoscope import Memory, NotFoundError
from tests.checkouts import Checkout
from tests.support import run_process

NOTES = """\
# Shop

- The cart is in `src/cart/basket.py`.
- Prices are explained in [the guide](docs/pricing.md).
- `compute_total()` adds up an order.
- Run `npm run lint:full` before a release.
- The shop runs on React 18.
- Dates go through `dayjs`.
- Wrap slow parts in `useMemo`.
- Bundles land in `dist/app.js`, and branches are named `feat/`.
"""
BASKET = "".join(f"ITEM_{n} = {n}\n" for n in range(20))


def package(scripts, **dependencies):
    return json.dumps({"scripts": dict.fromkeys(scripts, "true"), "dependencies": dependencies})


FILES = {
    "CLAUDE.md": NOTES,
    ".gitignore": "dist/\n",
    "src/cart/basket.py": BASKET,
    "src/order.py": "def compute_total(order, tax):\n    return 0\n",
    "src/view.js": "const rows = useMemo(load);\n",
    "docs/pricing.md": "Prices, by compute_total\n",
    "docs/other.md": "compute_total\n",
    "package.json": package(["lint", "lint:full"], react="^18.2.0", dayjs="1"),
}
DRIFT = {
    "src/cart/basket.py": None,
    "src/shop/basket.py": BASKET,
    "src/order.py": "def order_total(order, tax):\n    return compute_total_later\n",
    "src/view.js": "const rows = load();\n",
    "docs/pricing.md": None,
    "package.json": package(["lint"], react="^19.0.0"),
}


@pytest.fixture
def shop(tmp_path):
    return Checkout(tmp_path / "shop", FILES)


def stale(folder):
    return {each.reference: each for each in Memory.audit(folder) if each.kind == "stale"}


def test_a_well_kept_project_gives_nothing_and_a_drifted_one_says_what_happened(shop):
    assert Memory.audit(shop.root) == []
    when = f"on 2023-11-15, in {shop.commit(DRIFT)[:8]}"
    shop.commit({"README.md": "Later"})
    assert [(each.file, each.line, each.message) for each in Memory.audit(shop.root)] == [
        ("CLAUDE.md", 3, f"`src/cart` was moved to `src/shop` {when}; it could read `src/shop/basket.py`"),
        ("CLAUDE.md", 4, f"`docs/pricing.md` was deleted {when}"),
        ("CLAUDE.md", 5, f"`compute_total` was renamed `order_total` {when}"),
        ("CLAUDE.md", 6, f"`npm run lint:full` was removed from package.json {when}"),
        ("CLAUDE.md", 7, f"`React 18` was raised to 19 in package.json {when}; it could read `React 19`"),
        ("CLAUDE.md", 8, f"`dayjs` was removed from package.json {when}"),
    ]


def test_a_line_written_after_a_removal_knows_of_it_in_any_language(shop):
    shop.commit({"src/order.py": None, "CLAUDE.md": "- Ordrar ligger i kundvagnen.\n"})
    shop.commit({"CLAUDE.md": "- Förr låg ordrar i `src/order.py`, med `compute_total`.\n"})
    assert stale(shop.root) == {}


@pytest.mark.parametrize(
    ("notes", "expected"),
    [
        ("**Klart (2023-11-01)**: ordrar.\n\n- Koden ligger i `src/order.py`.\n", []),
        ("- `src/order.py` kom till (2023-11-01).\n", []),
        ("**Klart (2023-11-01)**: ordrar.\n\n# Nu\n\n- Koden ligger i `src/order.py`.\n", ["src/order.py"]),
        ("**Uppdaterad**: 2023-11-01\n\n- Koden ligger i `src/order.py`.\n", ["src/order.py"]),
        ("## Klart (november 2023)\n\n### Filer\n\n- Koden ligger i `src/order.py`.\n", []),
        ("- [x] Flytta koden till `src/order.py`.\n", []),
        ("# Port 2020x, ES2022\n\n- Koden ligger i `src/order.py`.\n", ["src/order.py"]),
    ],
)
def test_a_dated_record_is_not_stale(tmp_path, notes, expected):
    project = Checkout(tmp_path, FILES | {"CLAUDE.md": notes})
    project.commit({"src/order.py": None})
    assert list(stale(tmp_path)) == expected


@pytest.mark.parametrize(
    ("name", "is_log"),
    [("progress.md", True), ("journal/2023_11_01_fix.md", True), ("2023-11/a.md", True), ("tech.md", False)],
)
def test_a_log_is_not_stale(tmp_path, name, is_log):
    project = Checkout(tmp_path, FILES | {"CLAUDE.md": "", f"memory-bank/{name}": "Se `src/order.py`.\n"})
    project.commit({"src/order.py": None})
    assert bool(stale(tmp_path)) != is_log


def test_a_name_in_a_long_paragraph_is_stale_only_with_a_successor(tmp_path):
    project = Checkout(tmp_path, FILES | {"CLAUDE.md": f"{'Ord och ord. ' * 25}Se `compute_total`.\n"})
    project.commit(DRIFT)
    assert list(stale(tmp_path)) == ["compute_total"]
    project.git("reset", "-q", "--hard", "HEAD~")
    project.commit({"src/order.py": None})
    assert stale(tmp_path) == {}


def test_a_shortened_path_survives_a_folder_put_between_its_parts(tmp_path):
    notes = "- Se `cart/basket.py`.\n- Och `src/cart/basket.py`.\n"
    project = Checkout(tmp_path, FILES | {"CLAUDE.md": notes})
    project.commit({"src/cart/basket.py": None, "src/cart/lib/basket.py": BASKET})
    assert list(stale(tmp_path)) == ["src/cart/basket.py"]


def test_an_exact_move_is_known_where_old_contents_are_missing(tmp_path):
    files = {"CLAUDE.md": "- Se `src/cart/`.\n", "src/cart/basket.py": BASKET, "big.bin": BASKET * 2}
    project = Checkout(tmp_path, files)
    blob = project.git("rev-parse", "HEAD:big.bin")
    project.commit(
        dict.fromkeys(["src/cart/basket.py", "big.bin"]) | {"src/shop/basket.py": BASKET, "b": BASKET * 3}
    )
    (tmp_path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert stale(tmp_path)["src/cart/"].message.startswith("`src/cart` was moved to `src/shop`")


def test_a_script_that_keeps_its_body_was_renamed(shop):
    shop.commit({"package.json": package(["lint", "everything"], react="18", dayjs="1")})
    [finding] = stale(shop.root).values()
    assert finding.message.startswith("`npm run lint:full` was renamed `npm run everything` on")


def test_a_pattern_follows_its_folder(tmp_path):
    project = Checkout(tmp_path, FILES | {"CLAUDE.md": "- Testa `src/cart/**/*.py`.\n"})
    project.commit(DRIFT)
    assert stale(tmp_path)["src/cart/"].message.endswith("it could read `src/shop/`")


def test_a_path_may_start_with_the_projects_own_name(tmp_path):
    project = Checkout(tmp_path / "shop", FILES | {"CLAUDE.md": "- Se `shop/src/order.py`.\n"})
    assert stale(project.root) == {}


def test_a_version_is_named_without_the_words_between(tmp_path):
    project = Checkout(tmp_path, FILES | {"CLAUDE.md": "- React: The view layer (>=18.0.0)\n"})
    project.commit(DRIFT)
    assert Memory.audit(tmp_path)[0].message.startswith("`React >=18.0.0` was raised to 19")


def test_a_line_that_names_the_successor_too_is_left_alone(tmp_path):
    project = Checkout(tmp_path, FILES | {"CLAUDE.md": "- `compute_total` rundar; `order_total` är exakt.\n"})
    project.commit(DRIFT)
    assert stale(tmp_path) == {}


@pytest.mark.parametrize(
    ("file", "text", "runner"),
    [
        ("Makefile", ".PHONY: gone\nX := 1\nbuild lint: a\n\techo gone\n", "make"),
        ("justfile", "x := 'y'\n@lint flag='a':\n  echo\n", "just"),
        ("mise.toml", "[tasks.lint]\nrun = 'true'\n", "mise run"),
        ("mise-tasks/lint/_default", "#!/bin/sh\n", "mise run"),
        ("Taskfile.yml", "tasks:\n  lint:\n    cmds: [x]\n", "task"),
        ("web/package.json", package(["lint"]), "npm run"),
    ],
)
def test_a_task_that_the_runner_lacks_is_stale_with_no_git(tmp_path, file, text, runner):
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / file).write_text(text)
    (tmp_path / "AGENTS.md").write_text(
        f"- Run `{runner} lint`.\n- Then `{runner} gone`.\n- See `src/x.py`.\n"
    )
    assert list(stale(tmp_path)) == [f"{runner} gone"]


def test_a_makefile_that_includes_others_may_have_any_task(tmp_path):
    files = {"Makefile": "include $(SDK)/rules\nlint:\n", "CLAUDE.md": "- Run `make flash`.\n"}
    assert stale(Checkout(tmp_path, files).root) == {}


def test_slips_are_found_with_no_history(tmp_path):
    project = Checkout(tmp_path)
    notes = (
        "- Linters are set in `.lint.yml`.\n- Sample data is in `fixtures/orders.csv`.\n- See `src/x.py`.\n"
    )
    project.write({"CLAUDE.md": notes, ".lint.yaml": "", "tests/data/orders.csv": "", "out/.gitignore": "*"})
    assert [each.message for each in stale(tmp_path).values()] == [
        "`.lint.yml` does not exist, but `.lint.yaml` does",
        "`fixtures` does not exist, but `tests/data` does; it could read `tests/data/orders.csv`",
    ]


def test_a_shallow_clone_judges_only_what_needs_no_history(shop, tmp_path):
    shop.commit(DRIFT)
    shop.git("clone", "-q", "--depth=1", shop.root.as_uri(), tmp_path / "shallow")
    assert list(stale(tmp_path / "shallow")) == ["src/cart/basket.py", "docs/pricing.md", "npm run lint:full"]


def test_gone_means_gone_from_the_disk_and_from_the_default_branch(shop):
    shop.write(DRIFT)
    assert stale(shop.root) == {}
    shop.git("switch", "-qc", "work")
    shop.commit({})
    assert stale(shop.root) == {}
    shop.git("branch", "-f", "main")
    shop.write({"docs/pricing.md": "Back", "src/new.py": "compute_total = 1\n"})
    assert list(stale(shop.root)) == ["src/cart/basket.py", "npm run lint:full", "React 18", "dayjs"]


@pytest.mark.parametrize("then", [[], [("add", "-A")], [("switch", "-c", "work"), ("commit", "-am", "Work")]])
def test_an_edit_that_keeps_a_files_size_counts_for_the_disk_and_not_for_the_default_branch(tmp_path, then):
    notes = "- `add_totals()` sums.\n- `cut_totals()` rounds.\n"
    shop = Checkout(tmp_path, {"CLAUDE.md": notes, "a.py": "def add_totals(): ...\ndef cut_totals(): ...\n"})
    shop.commit({"a.py": "def cut_totals(): ...\n"})
    assert [each.reference for each in Memory.audit(shop.root)] == ["add_totals"]
    shop.write({"a.py": "def add_totals(): ...\n"})
    for words in then:
        shop.git(*words)
    assert Memory.audit(shop.root) == []


def test_a_package_of_a_monorepo_is_read_from_its_own_folder(tmp_path):
    notes = "- Pages are in `src/pages/`, and [helpers](../lib/dates.ts) are shared.\n- Run `pnpm run dev`.\n"
    files = {"web/CLAUDE.md": notes, "web/src/pages/a.ts": "", "web/package.json": package(["dev"])}
    project = Checkout(tmp_path, files | {"lib/dates.ts": "1", "package.json": package([])})
    assert stale(tmp_path) == stale(tmp_path / "web") == {}
    project.commit({"lib/dates.ts": None})
    assert [each.file for each in stale(tmp_path / "web").values()] == ["CLAUDE.md"]


def test_what_lies_in_a_submodule_is_not_judged(tmp_path):
    notes = "- See [the parser](vendor/parser/main.c) and `src/gone.c`.\n"
    project = Checkout(tmp_path, {"CLAUDE.md": notes, "vendor/parser/main.c": "1", "src/gone.c": "2"})
    project.commit({"vendor/parser/main.c": None, "src/gone.c": None})
    project.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor/parser")
    project.git("commit", "-qm", "Use a submodule")
    assert list(stale(tmp_path)) == ["src/gone.c"]


def test_a_skill_is_checked_where_it_speaks_of_this_project(shop):
    steps = "---\nname: price\ndescription: Prices\n---\nRead `docs/pricing.md`.\nRun `npm run other`.\n"
    shop.commit({".claude/skills/price/SKILL.md": steps, "CLAUDE.md": None})
    shop.commit(DRIFT)
    assert [(each.file, each.line) for each in Memory.audit(shop.root)] == [
        (".claude/skills/price/SKILL.md", 5)
    ]


def test_odd_references_run_nothing_and_read_nothing_outside(shop, tmp_path):
    os.mkfifo(tmp_path / "outside")  # whoever opens it hangs
    (shop.root / "link.py").symlink_to(tmp_path / "outside")
    (shop.root / "up").symlink_to(tmp_path)
    odd = [
        "--output=x",
        "$(touch x)",
        "../outside",
        "../../etc/passwd",
        "up/outside",
        ":(top)x/y",
        "make $(id)",
    ]
    notes = "".join(f"- See `{each}` and [that]({each}) and `some_name`.\n" for each in odd)
    shop.commit({"CLAUDE.md": notes})
    before = sorted(tmp_path.rglob("*"))
    assert stale(shop.root) == {}
    assert sorted(tmp_path.rglob("*")) == before
    shutil.rmtree(shop.root / ".git")
    assert stale(shop.root) == {}


def test_the_command_prints_places_fails_on_request_and_makes_no_store(shop, tmp_path):
    shop.commit({"docs/pricing.md": None})
    done = run_process(tmp_path / "unused.db", "audit", shop.root, "--fail")
    assert done.returncode == 1
    assert done.stdout.startswith(f"{shop.root / 'CLAUDE.md'}:4: stale: `docs/pricing.md` was deleted")
    assert not (tmp_path / "unused.db").exists()
    with pytest.raises(NotFoundError, match="no folder"):
        Memory.audit(tmp_path / "deleted")


def test_findings_in_the_documents_come_too(command, tmp_path):
    Checkout(
        tmp_path / "p",
        {"CLAUDE.md": "- Staging listens on port 80.\n", "AGENTS.md": "- Staging listens on port 81.\n"},
    )
    found = command("audit", tmp_path / "p")["findings"]
    assert [(each["kind"], each["file"], each["line"]) for each in found] == [
        ("contradiction", "AGENTS.md", 1),
        ("contradiction", "CLAUDE.md", 1),
    ]


def test_two_files_that_have_drifted_apart_are_one_finding(tmp_path):
    common = "".join(f"- Keep {each} short and plain.\n" for each in ("names", "files", "commits", "tests"))
    Checkout(tmp_path, {"CLAUDE.md": f"{common}- Sign tags.\n- Pin versions.\n", "GEMINI.md": common})
    assert [(each.kind, each.file, each.line) for each in Memory.audit(tmp_path)] == [
        ("drift", "CLAUDE.md", 5)
    ]
