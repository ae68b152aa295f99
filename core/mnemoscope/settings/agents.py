from dataclasses import dataclass

from mnemoscope.settings.declare import setting


@dataclass(frozen=True)
class AgentSettings:
    record_exchanges: bool = setting(True, "Whether agents may store their exchanges with `record_exchange`")
