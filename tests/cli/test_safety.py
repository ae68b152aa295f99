import json

from tests.core.safety.harm import smash
from tests.support import run_json, run_process


def test_back_up_check_repair_and_restore(command, store, tmp_path):
    kept = command("remember", "Use pnpm", "--tag", "tools")
    assert command("backup", tmp_path / "saved") == {"written": [str(tmp_path / "saved")]}
    assert command("doctor", as_json=False) == "The store is sound.\n"
    command("remember", "Use npm")
    store.execute("DELETE FROM tags")
    assert command("doctor", "--repair")["repaired"] == [
        "The index of tags disagrees with the journal on 1 tag."
    ]
    restored = command("restore-backup", tmp_path / "saved")
    assert [each["id"] for each in command("list")["memories"]] == [kept["id"]]
    assert command("restore-backup", "--list")["backups"][0] == restored["kept"]


def test_a_store_that_will_not_open_gets_a_diagnosis_and_its_automatic_backup(command, store):
    command("remember", "Use pnpm")
    command("maintain")
    store.close()
    smash(store.path, 0)
    done = run_process(store.path, "--json", "doctor")
    diagnosis = json.loads(done.stdout)
    assert (done.returncode, diagnosis["ok"], len(done.stderr.splitlines())) == (1, False, 1)
    assert "first page is damaged" in diagnosis["problems"][0]
    assert run_json(store.path, "restore-backup")["memories"] == 1
    assert command("doctor")["ok"]


def test_settings_are_shown_changed_and_reset(command):
    name = "safety.backups_kept"
    assert command("settings", name, "7") == command("settings", name) == {"settings": {name: 7}}
    assert command("settings", name, "--reset") == {"settings": {name: 3}}
