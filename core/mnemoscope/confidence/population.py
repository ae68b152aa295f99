"""Every memory's traits and evidence as numpy columns, for questions about the whole store."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mnemoscope.confidence import evidence, model
from mnemoscope.settings.confidence import ConfidenceSettings
from mnemoscope.store import Store, standings
from mnemoscope.times import DAY
from mnemoscope.values import KINDS, STATUSES, TIER_OF, Kind, Status

Array = NDArray[Any]
Columns = Mapping[str, Array]

_TRAITS = np.dtype(standings.TRAIT_FIELDS)
_PIECE = np.dtype([("when", "<f8"), ("strength", "<f4"), ("sort", "u1")])
_CHUNK = 32_768  # rows whose temporaries fit the processor's cache


@dataclass(frozen=True)
class _Sums:
    """Each memory's evidence, added up at the time of its latest piece. Times are days from `origin`."""

    origin: float
    earliest: Array
    latest: Array
    rate: Array
    support: Array
    against: Array
    contested: Array
    """The rows that are."""
    spread: Columns
    """The pieces of the memories whose evidence came at several times, with their `latest` and `rate`."""


@dataclass(frozen=True)
class Population:
    """A snapshot, safe to hand between threads. Rows are in the order of their memories' numbers."""

    traits: Columns
    """The columns of `standings.TRAIT_FIELDS`. A row whose status is `standings.GONE` is no memory."""
    pieces: Columns
    """`when`, `strength`, `sort` and the `row` of each piece of evidence."""
    scopes: Mapping[str, int]
    tick: int
    epoch: str
    _sums: dict[ConfidenceSettings, _Sums] = field(default_factory=dict)

    @classmethod
    def load(cls, store: Store) -> "Population":
        with store.reading():
            traits, pieces = _read(store, "", ())
            return cls(traits, pieces, _scopes(store), standings.last_tick(store), store.meta("epoch"))

    def refreshed(self, store: Store) -> "Population":
        """The population as the store has it now. Only what changed is read."""
        with store.reading():
            tick = standings.last_tick(store)
            if self.epoch != store.meta("epoch") or not 0 <= tick - self.tick <= len(self) // 4:
                return Population.load(store)
            if tick == self.tick:
                return self
            traits, pieces = _read(store, "WHERE tick > ?", (self.tick,))
            numbers = np.concatenate(
                [self.numbers, np.sort(traits["number"][traits["number"] > self.numbers[-1]])]
            )
            rows = np.searchsorted(numbers, traits["number"])
            if not np.array_equal(numbers[rows], traits["number"]):
                return Population.load(store)
            return Population(
                *self._replaced(len(numbers), rows, traits, pieces), _scopes(store), tick, self.epoch
            )

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def numbers(self) -> Array:
        return self.traits["number"]

    def among(self, numbers: Array | Sequence[int]) -> Array:
        """A mask of the rows that have one of `numbers`."""
        mask = np.zeros(len(self), bool)
        mask[self.rows_of(numbers)] = True
        return mask

    def rows_of(self, numbers: Array | Sequence[int]) -> Array:
        """The rows of those of `numbers` that are here, in their order."""
        table = np.full(int(self.numbers[-1]) + 2 if len(self) else 1, -1, np.int32)
        table[self.numbers] = np.arange(len(self), dtype=np.int32)
        rows: Array = table[np.minimum(np.asarray(numbers, np.int64), len(table) - 1)]
        return np.compress(rows >= 0, rows)

    def having(self, trait: str, places: Sequence[int]) -> Array:
        mask = np.zeros(len(self), bool)
        for place in places:
            mask |= self.traits[trait] == place
        return mask

    def of_kinds(self, kinds: Sequence[Kind]) -> Array:
        return self.having("kind", [KINDS.index(kind) for kind in kinds])

    def of_statuses(self, statuses: Sequence[Status]) -> Array:
        return self.having("status", [STATUSES.index(status) for status in statuses])

    def in_scopes(self, scopes: Sequence[str]) -> Array:
        return self.having("scope", [self.scopes[scope] for scope in scopes if scope in self.scopes])

    def votes(self, until: float = np.inf) -> tuple[Array, Array]:
        """Each row's up-votes and down-votes."""
        cast = (self.pieces["sort"] >= evidence.UP) & (self.pieces["when"] <= until)
        rows, down = self.pieces["row"][cast], self.pieces["sort"][cast] >= evidence.DOWN
        return np.bincount(rows[~down], minlength=len(self)), np.bincount(rows[down], minlength=len(self))

    def confidences(self, at: float, settings: ConfidenceSettings, *, hindsight: bool = True) -> Array:
        """Each row's confidence at a date, with today's pins and contradictions.

        Without `hindsight`, later evidence is left out, and a memory that had none yet is NaN.
        """
        sums = self._summed(settings)
        day = np.float32((at - sums.origin) / DAY)
        if settings.strategy == "fixed-rate":
            up, down = self.votes(np.inf if hindsight else at)
            values = np.clip(model.unclamped_fixed_rate(up * 1.0, down * 1.0), 0, 1).astype(np.float32)
            if not hindsight:
                values[sums.earliest > day] = np.nan
        else:
            values = _decayed(sums, day, hindsight)
            _redo_unfinished(values, sums, day, hindsight)
        values[sums.contested] *= settings.contested_factor
        return values

    def freshness(self, at: float, settings: ConfidenceSettings) -> Array:
        """The share of its weight that each row's latest evidence still has."""
        sums = self._summed(settings)
        day = np.float32((at - sums.origin) / DAY)
        shares: Array = np.exp(np.clip((sums.latest - day) * sums.rate, -60, 0))
        return shares

    def _replaced(self, size: int, rows: Array, traits: Columns, pieces: Columns) -> tuple[Columns, Columns]:
        merged = {}
        for name, column in self.traits.items():
            merged[name] = np.concatenate([column, np.zeros(size - len(column), column.dtype)])
            merged[name][rows] = traits[name]
        untouched = np.ones(size, bool)
        untouched[rows] = False
        kept = untouched[self.pieces["row"]]
        added = {**pieces, "row": rows[pieces["row"]].astype(np.int32)}
        return merged, {name: np.concatenate([self.pieces[name][kept], added[name]]) for name in added}

    def _summed(self, settings: ConfidenceSettings) -> _Sums:
        if (sums := self._sums.get(settings)) is None:
            if len(self._sums) > 1:  # room for the settings in force and one what-if
                self._sums.clear()
            sums = self._sums[settings] = _sum_up(self.traits, self.pieces, settings)
        return sums


def _read(store: Store, where: str, parameters: Sequence[int]) -> tuple[Columns, Columns]:
    [(packed_traits, packed_pieces)] = store.query(
        "SELECT CAST(group_concat(traits, '') AS BLOB), CAST(group_concat(evidence, '') AS BLOB)"
        f" FROM standings {where}",
        parameters,
    )
    traits, pieces = _columns(packed_traits, _TRAITS), _columns(packed_pieces, _PIECE)
    counts = traits["pieces"]
    if counts.sum() != len(pieces["when"]):
        raise standings.damaged(store)
    return traits, pieces | {"row": np.repeat(np.arange(len(counts), dtype=np.int32), counts)}


def _columns(packed: bytes | None, dtype: np.dtype[Any]) -> dict[str, Array]:
    records = np.frombuffer(packed or b"", dtype, len(packed or b"") // dtype.itemsize)
    return {name: np.ascontiguousarray(records[name]) for name in dtype.names or ()}


def _scopes(store: Store) -> dict[str, int]:
    return dict(store.query("SELECT scope, number FROM scopes"))


def _sum_up(traits: Columns, pieces: Columns, settings: ConfidenceSettings) -> _Sums:
    size, row = len(traits["number"]), pieces["row"]
    origin = float(np.median(pieces["when"][:: max(1, len(row) // 100)])) if len(row) else 0.0
    day = ((pieces["when"] - origin) / DAY).astype(np.float32)
    earliest, latest = np.full(size, np.inf, np.float32), np.full(size, -1e7, np.float32)
    np.minimum.at(earliest, row, day)
    np.maximum.at(latest, row, day)
    rates = np.array([np.log(2) / settings.half_life(TIER_OF[kind]) for kind in KINDS], np.float32)
    rate = rates.take(traits["kind"], mode="clip") * ~traits["pinned"]
    weight = np.array(evidence.weights(settings), np.float32).take(pieces["sort"], mode="clip")
    weight *= pieces["strength"]
    down = pieces["sort"] >= evidence.DOWN
    weighed = {"row": row, "day": day, "support": weight * ~down, "against": weight * down}
    support, against = _totals(weighed, row, size, latest[row], rate[row])
    several = np.flatnonzero((earliest < latest)[row])
    spread = {name: each[several] for name, each in weighed.items()}
    spread |= {"latest": latest[spread["row"]], "rate": rate[spread["row"]]}
    return _Sums(
        origin, earliest, latest, rate, support, against, np.flatnonzero(traits["contested"]), spread
    )


def _totals(pieces: Columns, owner: Array, size: int, day: Any, rate: Array) -> tuple[Array, Array]:
    faded = pieces["support"] * np.exp(np.minimum(pieces["day"] - day, 0) * rate)
    support, against = np.bincount(owner, faded, size), np.bincount(owner, pieces["against"], size)
    return support.astype(np.float32), against.astype(np.float32)


def _decayed(sums: _Sums, day: np.float32, hindsight: bool) -> Array:
    """Without `hindsight`, a row with evidence after `day` is NaN."""
    values = np.empty(len(sums.support), np.float32)
    with np.errstate(invalid="ignore"):
        for start in range(0, len(values), _CHUNK):
            part = slice(start, start + _CHUNK)
            support: Array = day - sums.latest[part]
            if not hindsight:
                # The root of a negative age is NaN, which is several times quicker than assigning by a mask.
                np.square(np.sqrt(support, out=support), out=support)
            support *= sums.rate[part]
            # The limit keeps the result a normal float: denormal ones are a hundred times slower.
            np.exp(support.clip(0, 60, out=support), out=support)
            np.divide(sums.support[part], support, out=support)
            values[part] = model.share(support, sums.against[part])
    return values


def _redo_unfinished(values: Array, sums: _Sums, day: np.float32, hindsight: bool) -> None:
    """A sum holds only from its latest piece on, so earlier dates are added up from the pieces."""
    spread = sums.spread
    wanted = spread["latest"] > day
    if not hindsight:
        wanted &= spread["day"] <= day
    if not len(places := np.flatnonzero(wanted)):
        return
    pieces = {name: column[places] for name, column in spread.items()}
    starts = np.diff(pieces["row"], prepend=-1) != 0  # a row's pieces are adjacent
    rows = pieces["row"][starts]
    values[rows] = model.share(*_totals(pieces, np.cumsum(starts) - 1, len(rows), day, pieces["rate"]))
