"""Asking for a server's address and token."""

from PySide6.QtWidgets import QLineEdit, QWidget

from mnemoscope_gui import theme
from mnemoscope_gui.widgets.dialogs import Dialog
from mnemoscope_gui.widgets.layout import column
from mnemoscope_gui.widgets.text import label

_HINT = (
    "Run “mnemoscope serve” on the other machine: it says where its token is. Reach it through an SSH"
    " tunnel, a VPN or HTTPS. The token is kept in a private file, outside the store."
)


class ServerDialog(Dialog):
    def __init__(self, parent: QWidget, address: str) -> None:
        address_box = QLineEdit(address, placeholderText="http://127.0.0.1:8765")
        token_box = QLineEdit(placeholderText="None", echoMode=QLineEdit.EchoMode.Password)
        fields = []
        for name, box in (("Address", address_box), ("Token", token_box)):
            box.setAccessibleName(name)
            fields.append(column(label(name, "strong"), box, gap=theme.XS))
        super().__init__(parent, "Sync with a server", "Preview", *fields, label(_HINT, "muted", wrap=True))
        self._address, self._token = address_box, token_box
        self.confirm.setEnabled(bool(address))
        address_box.textChanged.connect(lambda text: self.confirm.setEnabled(bool(text.strip())))
        (token_box if address else address_box).setFocus()

    def answer(self) -> tuple[str, str]:
        address = self._address.text().strip()
        return address if "://" in address else f"http://{address}", self._token.text()
