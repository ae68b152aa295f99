"""Whether a draft says what was done, all of it, and only what worked."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mnemoscope.distill.skills.calls import attempts
from mnemoscope.distill.skills.prose import steps_in_prose
from mnemoscope.values import Statement
from tests.core.distill.skills.histories import call, edit, failed, mine, names, work
from tests.support import take_in


def thrice(store, request, *calls, answer="Done."):
    for number in range(3):
        conversation = f"{request} {number}"
        work(store, request.format(number), *calls, conversation=conversation)
        take_in(store, [Statement(answer, "message", speaker="assistant", conversation=conversation)])


@pytest.mark.parametrize(
    ("calls", "answer"),
    [
        ([], "I can't help with that. Running `psql -c 'delete from users'` now would be unsafe."),
        (
            ["sam validate", "sam build", failed("sam deploy", "Error: no"), "docker compose down"],
            "See above.",
        ),
        (["./pack.sh", "./hash.sh", failed("./upload.sh", "no"), "./tidy.sh"], "The upload failed."),
        (["./pack.sh", "./sign.sh", call("./notarise.sh", "cancelled")], "Stopped."),
        ([], "The causes are:\n1. A cold cache\n2. A slow disk\n3. Too few workers"),
    ],
    ids=["declined", "tidied up", "admitted", "interrupted", "a list of things"],
)
def test_what_was_not_carried_through_makes_no_skill(store, calls, answer):
    thrice(store, "Handle the customer records", *calls, answer=answer)
    assert mine(store) == []


@pytest.mark.parametrize(
    "answer",
    [
        "I exported the orders and refunds, grouped them by region, and emailed the PDF.",
        "1. Export the orders and refunds\n2. **Group** them by region.\n3. Then email the PDF",
    ],
)
def test_steps_that_answers_tell_in_words_make_a_skill(store, answer):
    thrice(store, "Prepare the sales report for week {}", answer=answer)
    [item] = mine(store)
    assert names([item]) == ["prepare-sales-report-week"]
    assert (
        "1. Export the orders and refunds.\n\n2. Group them by region.\n\n3. Email the PDF.\n" in item.preview
    )


@given(st.lists(st.sampled_from(["1. ", "\n", ", ", " and ", "ran ", "I ", ": "]) | st.text(max_size=3)))
def test_any_answer_can_be_read_for_steps(pieces):
    assert all(step.key and step.words for step in steps_in_prose("".join(pieces)))


def test_a_command_that_is_run_twice_keeps_both_uses_and_its_environment(store):
    thrice(store, "Reset the database", "export PGHOST=db", "psql -f schema.sql", "psql -f seed.sql")
    [item] = mine(store)
    assert "export PGHOST=db\n" in item.preview
    assert "psql -f schema.sql\n   psql -f seed.sql\n" in item.preview


def test_unrelated_requests_of_one_conversation_stay_apart(store):
    for name in ("ana", "bo", "cy"):
        work(store, f"Onboard {name} as a hire", f"./enrol.sh {name}", conversation=name)
        work(store, "Shrink the images", "oxipng --strip safe logo.png", conversation=name)
    assert sorted(names(mine(store))) == ["onboard-hire", "shrink-images"]


def test_one_decisive_command_is_a_skill_however_it_was_asked_for(store):
    for request in ("Back up the wiki", "Take a snapshot", "Save our pages somewhere safe"):
        work(store, request, "restic -r s3:vault backup /srv/wiki")
    assert names(mine(store)) == ["make-backup"]


def test_each_command_on_a_server_is_a_step(store):
    remote = ["df -h", "'journalctl --vacuum-size=1G'", "'docker system prune -af'"]
    thrice(store, "Host {} is out of disk", *(f"ssh web {each}" for each in remote))
    [item] = mine(store)
    assert [each in item.preview for each in remote] == [False, True, True]


def test_what_precedes_a_command_each_time_is_no_cure(store):
    line = "source .env && pytest"
    thrice(store, "Fix bug {}", "ruff check", failed(line, "KeyError: 'vat'"), edit("a.py"), line)
    [item] = mine(store)
    assert "KeyError" in item.preview
    assert "worked after" not in item.preview


def test_a_cure_that_was_asked_for_is_the_routine(store):
    stale = failed("cargo test", "error: snapshot assertion failed")
    thrice(store, "Update the snapshots", stale, "cargo insta accept", "cargo test")
    [item] = mine(store)
    assert names([item]) == ["update-snapshots"]
    assert item.preview.index("   cargo insta accept\n") < item.preview.index("   cargo test\n")


def test_a_routine_is_not_named_after_one_value_of_its_placeholder(store):
    for stage in ("staging", "production"):
        thrice(store, f"Deploy to {stage}", "npm run build", f"wrangler deploy --env {stage}")
    assert names(mine(store)) == ["deploy-with-wrangler"]


def test_filing_and_closing_is_named_for_its_purpose(store):
    for number, job in enumerate(["Triage the queue", "Plan an import", "Tidy docs"]):
        steps = f'trk create --title="{job}"', f"trk update t-{number} --claim", f"trk close t-{number}"
        work(store, job, *steps)
    [item] = mine(store)
    assert names([item]) == ["track-work-with-trk"]
    assert "2. Claim it before you start." in item.preview


def test_a_request_that_gives_no_name_is_quoted(store):
    thrice(store, "リリースノートを作成して", "npx git-cliff -o CHANGELOG.md")
    [item] = mine(store)
    assert "リリースノートを作成して" in item.preview.split("---")[1]


def titles(item):
    return re.findall(r"(?m)^\d+\. (.*)\.$", item.preview)


def test_a_migration_is_written_filled_in_and_left_applied(store):
    for number, name in enumerate(("memo", "currency", "due")):
        create, up = f"goose create add_{name} sql", "goose up"
        work(store, f"We need {name}", create, edit(f"db/000{number}_add_{name}.sql"), up, "goose down", up)
    [item] = mine(store)
    assert titles(item) == [
        "Write the migration",
        "Update `db/<name>.sql`",
        "Migrate the database",
        "Roll the migration back",
        "Migrate the database again",
    ]


def test_going_back_to_a_branch_comes_last(store):
    steps = ("git switch stable", "git cherry-pick -x 1a2b3c4", "make test", "git push", "git switch main")
    thrice(store, "Backport #{} to 1.x", *steps)
    [item] = mine(store)
    assert (names([item]), titles(item)[0], titles(item)[-1]) == (
        ["backport"],
        "Switch to `stable`",
        "Switch to `main`",
    )


@pytest.mark.parametrize(
    "command", ["pg_dump shop | gzip > shop.gz", "pnpm changeset version", "git cliff -o CHANGELOG.md"]
)
def test_no_working_command_is_cut_or_left_out(store, command):
    thrice(store, "Do the weekly round", command, "./upload.sh")
    assert f"   {command}\n" in mine(store)[0].preview


@pytest.mark.parametrize("answer", ["yes, apply", "That plan is what I wanted, so roll it out"])
def test_a_plan_and_its_approved_application_are_one_routine(store, answer):
    for request in ("Add a bucket", "Open a port", "Grow the cluster"):
        work(store, request, "terraform validate", "terraform plan -out=p", conversation=request)
        work(store, answer, "terraform apply p", conversation=request)
    assert [titles(item) for item in mine(store)] == [["Run the checks", "Preview the changes", "Deploy"]]


def test_the_environment_is_one_placeholder_wherever_it_stands(store):
    for place in ("staging", "production") * 2:
        helm = f"helm upgrade shop ./chart -n {place} -f values-{place}.yaml"
        work(store, "Ship it", helm, f"curl https://{place}.shop.dev/health")
    [item] = mine(store)
    assert "-n <environment> -f values-<environment>.yaml" in item.preview
    assert "https://<environment>.shop.dev/health" in item.preview


def test_requests_in_different_words_name_a_routine_by_the_plainest(store):
    for request in ("My stack is wedged", "Please reset the local stack", "nothing starts any more"):
        work(store, request, "docker compose down", "docker compose up -d")
    assert names(mine(store)) == ["reset-local-stack"]


def test_steps_that_do_alike_are_told_apart(store):
    thrice(store, "Change module {}", "go vet ./...", "golangci-lint run")
    assert titles(mine(store)[0]) == ["Lint with `go vet`", "Lint with `golangci-lint run`"]


def test_a_call_told_in_one_line_keeps_its_file_and_its_error():
    [edited], [failure] = (
        attempts("Edit: app/models.py", {}),
        attempts("Bash: make -> exit 2: no rule for it", {}),
    )
    assert (edited.step.edited_file, failure.error) == ("app/models.py", "no rule for it")
