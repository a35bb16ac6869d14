"""A method's settings: a frozen dataclass whose fields are made by `setting`, and say all there is to know of them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import MISSING, dataclass, field, fields, replace
from typing import Any, NamedTuple, TypeVar

from levinscope.engine.core.domains import Domain, Flag, Real, Text, Whole
from levinscope.engine.core.errors import InputError, one_of

S = TypeVar("S")
REQUIRED = MISSING


class Depending(NamedTuple):
    """A default that follows from the settings whose defaults are fixed, and from any setting above it."""

    on: Callable[[Mapping[str, object]], object]
    words: str


@dataclass(frozen=True)
class Setting:
    default: object
    domain: Domain[Any]
    about: str
    label: str
    positional: bool
    limit: bool
    unset: str
    name: str = ""

    @property
    def required(self) -> bool:
        return self.default is REQUIRED

    @property
    def usual(self) -> str:
        """The default, in words."""
        if isinstance(self.default, Depending):
            return self.default.words
        return "" if self.required else self.text(self.default)

    def text(self, value: object) -> str:
        return "" if value is None else self.domain.text(value)

    def value(self, given: object, above: Mapping[str, object]) -> object:
        """None stands for the default, as does an empty field."""
        if given is not None and (not isinstance(given, str) or given.strip() or isinstance(self.domain, Text)):
            return self.domain.value(given, self.name)
        if self.required:
            raise InputError(f"give the {self.label.lower()}: {self.about}")
        return self.default.on(above) if isinstance(self.default, Depending) else self.default


def setting(
    default: object,
    low: float = 0,
    high: float = 0,
    about: str = "",
    *,
    domain: Domain[Any] | None = None,
    label: str = "",
    positional: bool = False,
    limit: bool = False,
    unset: str = "",
) -> Any:
    """A field of a method's settings. Its default may be `REQUIRED`, `Depending`, or None for "not set".

    Without a `domain`, the default's type decides: a number lies from `low` to `high`, and text has at most `high`
    characters. A `positional` setting follows the command without a flag. A `limit` only says where the work ends,
    so it may change when the work is resumed. `unset` says in a word or two what an empty default means.
    """
    described = Setting(default, domain or _domain_of(default, low, high), about, label, positional, limit, unset)
    plain_default = None if default is REQUIRED or isinstance(default, Depending) else default
    return field(default=plain_default, metadata={Setting: described})


def seed_setting() -> Any:
    return setting(0, 0, 2**63 - 1, "for whatever is random")


def seconds_setting(default: float | Depending | None = None) -> Any:
    """Call the field `seconds`, and each start or resumption is cut off after that long."""
    domain = Real(0, 1e9, strictly=True)
    return setting(default, about="how long to work, compiling aside", domain=domain, limit=True, unset="no limit")


def _domain_of(default: object, low: float, high: float) -> Domain[Any]:
    if isinstance(default, bool):
        return Flag()
    if isinstance(default, str):
        return Text(int(high))
    return Real(low, high) if isinstance(default, float) else Whole(int(low), int(high))


def settings_of(kind: type) -> dict[str, Setting]:
    """By name, in the order of the fields."""
    described: dict[str, Setting] = {each.name: each.metadata[Setting] for each in fields(kind)}
    return {
        name: replace(each, name=name, label=each.label or name.replace("_", " ").capitalize())
        for name, each in described.items()
    }


def setting_named(key: str, names: Iterable[str]) -> str:
    return one_of("_".join(key.split()), "setting", names)


def in_order_of_defaults(settings: Iterable[Setting]) -> list[Setting]:
    """Each comes after all those that its default may depend on."""
    return sorted(settings, key=lambda each: isinstance(each.default, Depending))


def read_settings(kind: type[S], given: Mapping[str, object]) -> S:
    """Checks each value, typed or not, and fills in the defaults. The dataclass itself checks that they agree."""
    known, values = settings_of(kind), dict[str, object]()
    named = {setting_named(key, known): value for key, value in given.items()}
    for each in in_order_of_defaults(known.values()):
        values[each.name] = each.value(named.get(each.name), values)
    return kind(**values)


def texts_of(settings: object) -> dict[str, str]:
    """The inverse of `read_settings`."""
    return {name: each.text(getattr(settings, name)) for name, each in settings_of(type(settings)).items()}
