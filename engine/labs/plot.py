"""The description of one chart of a lab."""

from collections.abc import Sequence

import msgspec

from levinscope.engine.core.errors import InputError, quoted


class Plot(msgspec.Struct, frozen=True, omit_defaults=True):
    title: str
    x_label: str
    y_label: str
    log_x: bool = False
    log_y: bool = False
    names: tuple[str, ...] = ()  # for the places 0, 1, … on the x axis
    listed: bool = False  # whether the places 0, −1, … on the y axis are named, by the labels of the rows nearest
    series: tuple[str, ...] = ()  # scatters that take the first colours and marks, whichever is measured first


def plot_named(name: str, plots: Sequence[Plot]) -> Plot:
    """By its number from 1, its title, or words that only its title has, in any letter case."""
    words = name.strip().casefold()
    exact = [plot for number, plot in enumerate(plots, 1) if words in (str(number), plot.title.casefold())]
    found = exact or [plot for plot in plots if words in plot.title.casefold() and not words.isdigit()]
    if len(found) != 1:
        known = "; ".join(f"{number}, {plot.title}" for number, plot in enumerate(plots, 1))
        raise InputError(f"{quoted(name)} names {'several charts' if found else 'no chart'}; there are: {known}")
    return found[0]
