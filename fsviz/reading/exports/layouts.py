"""An export with channels or header lines → its spectrum alone."""

from fsviz.data import listing
from fsviz.reading.choices import Inquiry
from fsviz.reading.exports.block import Block, is_axis, without_settings
from fsviz.reading.exports.channels import one_spectrum
from fsviz.reading.exports.side_by_side import one_channel
from fsviz.reading.grid import Grid
from fsviz.reading.table import Table


def made_plain(grid: Grid, inquiry: Inquiry) -> Table | Grid:
    """A table where the layout explains everything, and otherwise a grid that is easier to read."""
    # Whoever says where the samples are reads the file as an ordinary table.
    free = inquiry.choices.samples_in is None and not grid.roles
    block = Block.of(grid)
    if block is None:
        return one_channel(grid, inquiry)
    if free and (table := one_spectrum(grid, block, inquiry)):
        return table
    if not is_axis(block.numbers[:, 0], block.names[0]):
        return one_channel(grid, inquiry)
    grid, lines = without_settings(grid, block)
    if lines:
        inquiry.note(f"Header lines were passed over, in rows {listing(list(map(str, lines)))}.")
    return one_channel(grid, inquiry)
