"""How paths and sizes are written for a person."""

from pathlib import Path

from PySide6.QtCore import QLocale


def short_path(path: Path | str) -> str:
    whole, home = Path(path), Path.home()
    return str("~" / whole.relative_to(home) if whole.is_relative_to(home) else whole)


def data_size(size: int) -> str:
    return QLocale().formattedDataSize(
        size, int(size >= 2**20), QLocale.DataSizeFormat.DataSizeTraditionalFormat
    )
