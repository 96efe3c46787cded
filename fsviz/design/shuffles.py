"""Which labels may be exchanged, and shuffles that exchange only those."""

from collections import Counter
from dataclasses import dataclass
from math import factorial, prod

import numpy as np

from fsviz.data import Ints
from fsviz.design.design import Design


@dataclass(frozen=True, eq=False)
class Exchanges:
    """Pools of blocks of rows. A block takes the labels of another in its pool."""

    design: Design
    pools: list[list[Ints]]

    @classmethod
    def of(cls, design: Design) -> "Exchanges":
        """Specimens swap with those of the same batches; if paired, their conditions swap."""
        batch = np.zeros(len(design.y), int) if design.batch is None else design.batch
        between: dict[tuple[int, ...], list[Ints]] = {}
        within = []
        for rows in design.members:
            if not design.paired or np.ptp(design.condition[rows]) == 0:
                by_batch = rows[np.argsort(batch[rows], kind="stable")]
                between.setdefault(tuple(dict.fromkeys(batch[by_batch])), []).append(by_batch)
                continue
            conditions = [
                rows[design.condition[rows] == condition]
                for condition in dict.fromkeys(design.condition[rows])
            ]
            for spanned in dict.fromkeys(frozenset(batch[block]) for block in conditions):
                within.append([b for b in conditions if frozenset(batch[b]) == spanned])
        return cls(design, [*between.values(), *within])

    def shuffles(self, count: int, rng: np.random.Generator) -> Ints:
        """Shuffles × rows: the row whose label each takes."""
        sources = np.empty((count, len(self.design.y)), np.intp)
        for pool in self.pools:
            rows, sizes = np.concatenate(pool), np.array([len(block) for block in pool])
            starts, owner = sizes.cumsum() - sizes, np.repeat(np.arange(len(pool)), sizes)
            donor = rng.permuted(np.tile(np.arange(len(pool)), (count, 1)), axis=1)[:, owner]
            # A block with more rows than its donor goes round the donor's again.
            place = (np.arange(len(rows)) - starts[owner]) % sizes[donor]
            sources[:, rows] = rows[starts[donor] + place]
        return sources

    @property
    def arrangements(self) -> int:
        """How many different shuffles there are. Two that only rename the classes are one."""
        y = self.design.y
        tallies = [
            Counter(tuple(dict.fromkeys(y[block].tolist())) for block in pool)
            for pool in self.pools
        ]
        ways = prod(factorial(t.total()) // prod(map(factorial, t.values())) for t in tallies)
        if self.design.quantity:
            return ways
        profiles = Counter(
            tuple(sum(n for held, n in t.items() if label in held) for t in tallies)
            for label in np.unique(y).tolist()
        )
        return max(1, ways // prod(map(factorial, profiles.values())))
