"""An axis in a file of its own, beside spectra that have none."""

from dataclasses import dataclass, replace

from fsviz.data import Features, InputError
from fsviz.reading import axis
from fsviz.reading.grid import Grid
from fsviz.reading.log import ReadingLog
from fsviz.reading.ordinate import says_raman
from fsviz.reading.table import Table

BESIDE = 12  # lines of a matrix that could describe its samples


@dataclass(frozen=True, eq=False)
class AxisFile:
    grids: tuple[Grid, ...]
    features: Features
    raman: bool

    @classmethod
    def among(cls, grids: list[Grid]) -> "AxisFile | None":
        found = [candidate for candidate in map(cls._of, grids) if candidate]
        # Each folder may have a copy.
        same = len({candidate.features.names for candidate in found}) == 1
        if not (same and len(found) < len(grids)):
            return None
        return replace(found[0], grids=tuple(candidate.grids[0] for candidate in found))

    @classmethod
    def _of(cls, grid: Grid) -> "AxisFile | None":
        """One line of evenly placed numbers, perhaps with a title and row numbers."""
        line = grid if grid.shape[0] >= grid.shape[1] else grid.transposed()
        x = line.numbers[line.is_number[:, -1], -1]
        numbered = line.shape[1] == 2 and axis.is_counter(line.numbers[line.is_number[:, 0], 0])
        if not (line.shape[1] == 1 or numbered) or len(x) < max(10, line.shape[0] - 2):
            return None
        x = x[1:] if x[0] == 0 and not axis.is_regular(x[:6]) else x  # pandas heads a column with 0
        title = f"{line.text(0, -1)} {grid.name}".replace("_", " ")
        unit = axis.unit_in(title)
        if axis.is_axis_like(x) and axis.is_regular(x) and (unit != "none" or x.max() > 300):
            return cls((grid,), axis.features_at(x, unit), says_raman(title))
        return None

    def oriented(self, grid: Grid) -> Grid:
        """With the samples along whichever side is not as long as the axis."""
        down, across = (0 <= size - len(self.features) <= BESIDE for size in grid.shape)
        if down == across:
            down, across = (size == len(self.features) for size in grid.shape)
        return grid if down == across else replace(grid, samples_in="rows" if across else "columns")

    def given_to(self, table: Table, log: ReadingLog) -> Table:
        if len(table.features) != len(self.features):
            raise InputError(
                f"{self.grids[0].name} seems to be an axis of {len(self.features)} points, but "
                f"{table.name} has {len(table.features)} features."
            )
        log.note("axis_from_file", file=self.grids[0].name)
        return replace(table, features=self.features, raman=self.raman or table.raman)
