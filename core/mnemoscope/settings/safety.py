from dataclasses import dataclass

from mnemoscope.settings.declare import setting


@dataclass(frozen=True)
class SafetySettings:
    backup_hours: float = setting(24.0, "Hours between automatic backups; 0 turns them off")
    backups_kept: int = setting(3, "The latest automatic backups to keep", low=1, high=1000)
    backup_weeks: int = setting(2, "Earlier weeks of which one automatic backup each is kept", high=1000)
