"""Whether a draft says what was done, all of it, only what worked, and nothing that needs judgement."""

import re

import pytest

from mnemoscope.curation.proposals import Proposal, propose
from mnemoscope.distill.evidence import cited_by_line
from mnemoscope.importing.importer import import_paths
from mnemoscope.review import queue
from mnemoscope.values import Statement
from tests.core.distill.histories import (
    approve,
    call,
    edit,
    failed,
    mine,
    names,
    reject,
    releases,
    tell,
    thrice,
    work,
)
from tests.support import take_in


def steps(item):
    return re.findall(r"(?m)^\d+\. (.*)$", item.preview.replace("`", ""))


@pytest.mark.parametrize(
    ("calls", "answer"),
    [
        (
            ["sam validate", "sam build", failed("sam deploy", "Error: no"), "docker compose down"],
            "See above.",
        ),
        (["./pack.sh", "./hash.sh", failed("./upload.sh", "no"), "./tidy.sh"], "The upload failed."),
        (["./pack.sh", "./sign.sh", call("./notarise.sh", "cancelled")], "Stopped."),
        ([], "Run `certbot renew` and then `nginx -s reload`."),
    ],
    ids=["tidied up", "admitted", "interrupted", "only advised"],
)
def test_what_was_not_carried_through_makes_no_skill(store, calls, answer):
    for name in "abc":
        work(store, "Handle the customer records", *calls, conversation=name)
        take_in(store, [Statement(answer, "message", speaker="assistant", conversation=name)])
    assert mine(store) == []


@pytest.mark.parametrize(
    "calls",
    [
        ["make fmt", "make lint", "make test"],
        ["git switch -c fix", "git commit -m fix", "git push", "gh pr create --fill"],
        ["git rebase --continue", "make deploy"],
        ["git commit --no-verify -m x", "make deploy"],
        ["git stash", "make deploy"],
        ["OUT=$(mktemp -d)", "./pack.sh $OUT", "make deploy"],
        ["./pack.sh /tmp/x1", "make deploy"],
    ],
    ids=["checks", "any agent knows", "midway", "dodges", "stashes", "lost variable", "scratch file"],
)
def test_a_routine_below_the_bar_makes_no_draft(store, calls):
    thrice(store, "Ship the change", *calls)
    assert mine(store) == []


@pytest.mark.parametrize("fact", ["NEVER push directly to `main`", "To ship, run `make deploy`"])
def test_a_draft_neither_breaks_a_rule_nor_repeats_the_instructions(store, fact):
    thrice(store, "Ship it", "git push -u origin main", "make deploy", scope="shop")
    assert names(mine(store)) == ["deploy-changes"]
    tell(store, fact, "shop")
    assert mine(store) == []


def test_work_that_differs_between_the_steps_needs_judgement(store):
    for name in "abc":
        work(
            store, "Answer the review", "./comments.sh", edit(f"{name}.py"), edit(f"{name}.md"), "./reply.sh"
        )
    assert mine(store) == []


def test_the_second_half_of_a_job_is_no_skill(store):
    for name in "abc":
        work(store, f"Add {name}", "terraform plan -out=p", conversation=name)
        work(store, "That is what I wanted, so roll it out", "terraform apply p", conversation=name)
    assert mine(store) == []


def test_a_step_that_waited_for_a_yes_says_so(store):
    for request in ("Add a bucket", "Open a port", "Grow the cluster"):
        work(store, request, "terraform plan -out=p", conversation=request)
        work(store, "yes, apply", "terraform apply p", conversation=request)
    assert mine(store)[0].preview.endswith("2. `terraform apply p`\n   - Ask the user before this step.\n")


def test_what_one_run_did_otherwise_is_left_out(store):
    thrice(store, "Release", "npm run build", "npm publish")
    work(store, "Release", "pnpm build", "npm login", "npm publish --dry-run")
    work(store, "Release", "npm run build", "npm publish --dry-run")
    assert steps(*mine(store)) == ["npm run build", "npm publish"]


def test_a_migration_is_written_filled_in_and_left_applied(store):
    for name in ("memo", "currency", "due"):
        create, up = f"goose create add_{name} sql", "goose up"
        work(store, f"We need {name}", create, edit(f"migrations/add_{name}.sql"), up, "goose down", up)
    assert steps(*mine(store)) == [
        "goose create add_<name> sql",
        "Update migrations/add_<name>.sql.",
        "goose up",
        "goose down",
        "goose up",
    ]


@pytest.mark.parametrize(
    "command", ["pg_dump shop | gzip > shop.gz", "export PGHOST=db", "ssh web 'journalctl --vacuum-size=1G'"]
)
def test_no_working_command_is_cut_or_left_out(store, command):
    thrice(store, "Do the weekly round", command, "./upload.sh")
    assert steps(*mine(store)) == [command, "./upload.sh"]


def test_what_varied_is_one_placeholder_and_no_part_of_the_name(store):
    for place in ("staging", "staging", "staging", "production"):
        notes = f'./announce.sh --body "$(cat <<EOF\n## Summary\n{place}\nEOF\n)"'
        work(store, f"Deploy to {place}", f"cd web && helm upgrade shop --namespace {place}", notes)
    [item] = mine(store)
    assert names([item]) == ["deploy-changes"]
    assert steps(item) == [
        "(cd web && helm upgrade shop --namespace <namespace>)",
        './announce.sh --body "<body>"',
    ]


def test_its_pitfalls_are_lessons_and_each_line_has_its_runs(store):
    releases(store, minors=range(5))
    work(store, "Fix", failed("cargo test", "error: left != right"), "git stash", "cargo test")
    thrice(store, "Publish", failed("cargo publish", "error: no token found"), "cargo login", "cargo publish")
    [item] = mine(store)
    pitfall = "`cargo publish` can fail with `error: no token found`. Run `cargo login`, then try again."
    assert item.preview.endswith(f"## Pitfalls\n\n- {pitfall}\n")
    lines = cited_by_line(store, item)
    assert [(text in item.preview, len(calls)) for text, calls in lines] == [(True, 5)] * 4 + [(True, 3)]
    assert {record.text for record in lines[0][1]} == {"cargo test 2>&1 | tail -5"}


def earlier_draft(store, keys, goals, cited=()):
    """As the first release made them."""
    payload = {"routine": "r", "name": "old", "substance": [], "footprint": {"keys": keys, "goals": goals}}
    propose(store, Proposal("skill", "r", "Old", "", cited, payload=payload))
    return queue.pending(store, "skill")[0]


def test_a_waiting_draft_from_before_the_bar_is_withdrawn(store):
    earlier_draft(store, ["make lint", "make test"], [], ["gone"])
    thrice(store, "Fix", "make lint", "make test")
    assert mine(store) == []


@pytest.mark.parametrize("keys", [["cargo publish", "git tag"], ["keyed otherwise"]])
def test_a_draft_that_was_rejected_before_the_bar_stays_rejected(store, keys):
    cited = [each for n in "123" for each in work(store, "Release", f"git tag v{n}", "cargo publish")]
    reject(store, earlier_draft(store, keys, keys, cited if len(keys) == 1 else ()))
    assert mine(store) == []


def test_an_overlap_with_a_hand_written_skill_is_an_update_to_it(store, tmp_path):
    (tmp_path / "shop/.git").mkdir(parents=True)
    (path := tmp_path / "shop/.claude/skills/ship/SKILL.md").parent.mkdir(parents=True)
    head = "---\nname: ship\ndescription: Ship it\ndisable-model-invocation: true\n---\n1. `cargo test`\n"
    path.write_text(before := f"{head}2. `git tag vX`\n   Sign it.\n3. `cargo publish`\n\nTell the team.\n")
    import_paths(store, [path])
    releases(store, "git add -A", "git commit -m Release", scope=tmp_path / "shop")  # which any agent knows
    [update] = mine(store)
    assert (update.title, path.read_text()) == ("Update ship", before)
    assert update.places == ((str(path), 1),)
    assert approve(store, update).written == [str(path)]
    assert path.read_text() == before.replace("3. ", "3. `git push --tags`\n4. ")
    import_paths(store, [path])
    assert mine(store) == []
