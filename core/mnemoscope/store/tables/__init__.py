"""The tables of format 1, one module for each part of the product."""

from mnemoscope.store.tables import distill, journal, projections, recall, review, sources, sync

FORMAT_1 = "".join(part.SCHEMA for part in (journal, projections, review, recall, sources, distill, sync))
