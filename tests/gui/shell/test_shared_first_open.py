from concurrent.futures import ThreadPoolExecutor, wait

from mnemoscope.safety import doctor
from mnemoscope.store import Store, memories
from tests.agent_support import connected
from tests.gui.driving import press, wait_until
from tests.support import run_json

SHARED = "Staging listens on port 8444"
SERVERS, COMMANDS, TURNS = 3, 4, 5


def test_the_window_commands_and_servers_write_and_vote_from_the_very_first_open(open_window, tmp_path):
    path = tmp_path / "new" / "memory.db"

    def server(name):
        with connected(path, "/") as agent:
            shared = agent("remember", fact=SHARED)["id"]
            for turn in range(TURNS):
                agent("remember", fact=f"Server {name} keeps note {turn}")
                agent(
                    "feedback", id=shared, success=False, recall_id=agent("recall", query="port")["recall_id"]
                )

    def commands():
        run_json(path, "feedback", run_json(path, "remember", SHARED)["id"], "up")

    def shared_row():
        rows = map(table.model().row, range(table.model().rowCount()))
        return [(place, row.record) for place, row in enumerate(rows) if row and row.record.text == SHARED]

    with ThreadPoolExecutor(SERVERS + COMMANDS) as pool:
        others = [pool.submit(server, name) for name in range(SERVERS)]
        others += [pool.submit(commands) for _ in range(COMMANDS)]
        wait_until(lambda: path.exists() or any(each.done() for each in others))
        with Store(path) as store:
            window = open_window("memories", on=store)
        table = window.page.table
        [(place, _)] = wait_until(shared_row)
        table.setFocus()
        table.go_to_row(place)
        votes = 0
        while votes < TURNS or wait(others, timeout=0.2).not_done:
            press(window, "U")
            votes += 1
        for each in others:
            each.result()

    with Store(path) as store:
        records = list(memories.listed(store, status=None))
    assert len(records) == 1 + SERVERS * TURNS
    assert sum(each.up for each in records) == COMMANDS + votes
    assert {each.text: each.down for each in records if each.down} == {SHARED: SERVERS * TURNS}
    wait_until(lambda: [record.down for _, record in shared_row()] == [SERVERS * TURNS])
    assert doctor.examine(path).ok
