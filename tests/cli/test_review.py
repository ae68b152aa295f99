from tests.support import run_process


def test_a_contradiction_is_listed_shown_resolved_and_taken_back(command):
    old = command("remember", "The API listens on port 8080", "--scope", "shop")
    new = command("remember", "The API listens on port 9090", "--scope", "shop")
    assert command("maintain")["contradictions"] == 1
    assert command("review", "list", "--scope", "blog")["items"] == []
    [item] = command("review", "list", "--kind", "contradiction", "--scope", "shop")["items"]
    assert item["memory_ids"] == [old["id"], new["id"]]
    assert item["reason"] in command("review", "show", item["id"], as_json=False)

    assert command("review", "resolve", item["id"][:8], "--keep", new["id"][:8])["written"] == []
    assert command("show", old["id"])["status"] == "superseded"
    assert "Kept the newer" in command("review", "list", "--decided", as_json=False)
    command("review", "undo", item["id"])
    assert command("show", old["id"])["contested"]


def test_items_name_their_project_where_there_are_several(command):
    for scope in ("shop", "journal"):
        for port in (8080, 9090):
            command("remember", f"The API listens on port {port}", "--scope", scope)
    command("maintain")
    listed = command("review", "list", as_json=False)
    assert sorted(line.split()[2] for line in listed.splitlines()) == ["journal", "shop"]
    assert "shop" not in command("review", "list", "--scope", "shop", as_json=False)


def test_junk_is_fixed_with_a_wording(command):
    junk = command("remember", "pnpm")
    command("maintain")
    [item] = command("review", "list")["items"]
    command("review", "approve", item["id"], "--text", "Use pnpm", "--revision", item["revision"])
    assert command("show", junk["id"])["text"] == "Use pnpm"


def test_approving_a_contradiction_names_the_choices(command, store):
    first = command("remember", "Use tabs")
    command("remember", "Use spaces")
    command("maintain")
    done = run_process(store.path, "review", "approve", command("review", "list")["items"][0]["id"])
    assert done.returncode == 1
    assert f"Keep {first['id'][:8]} (the older)" in done.stderr
