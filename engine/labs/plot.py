"""The description of one chart of a lab."""

import msgspec


class Plot(msgspec.Struct, frozen=True, omit_defaults=True):
    title: str
    x_label: str
    y_label: str
    log_x: bool = False
    log_y: bool = False
    names: tuple[str, ...] = ()  # for the places 0, 1, … on the x axis
    listed: bool = False  # whether the places 0, −1, … on the y axis are named, by the labels of the rows nearest
    series: tuple[str, ...] = ()  # scatters that take the first colours and marks, whichever is measured first
