from tests.agent_support import connected
from tests.gui.driving import press, wait_until
from tests.support import remember

FACT = "Staging listens on port 8444"


def test_the_window_and_a_live_agent_see_each_others_changes(open_window, store, tmp_path):
    remember(store, "Production listens on port 443")
    window = open_window("memories")
    table = window.page.table

    def shown():
        rows = map(table.model().row, range(table.model().rowCount()))
        return {row.record.text: (place, row.record.up) for place, row in enumerate(rows) if row}

    def recalled():
        found = agent("recall", query="which port does staging listen on?", limit=5)
        return found["recall_id"], [hit["text"] for hit in found["hits"]]

    with connected(store.path, tmp_path) as agent:
        fact = agent("remember", fact=FACT)
        wait_until(lambda: FACT in shown())
        recall_id, texts = recalled()
        assert texts[0] == FACT
        agent("feedback", id=fact["id"], success=True, recall_id=recall_id)
        wait_until(lambda: shown()[FACT][1] == 1)

        table.setFocus()
        table.go_to_row(shown()[FACT][0])
        press(window, "Del")
        assert FACT not in recalled()[1]
        press(window, "Ctrl+Z")
        assert recalled()[1][0] == FACT
