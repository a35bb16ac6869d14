"""A method's result as JSON, and back. What a command prints and what the window saves are the same."""

import hashlib
import json
from dataclasses import fields

from levinscope.engine.core.errors import InputError, quoted
from levinscope.engine.core.files import check_format
from levinscope.engine.core.method import AnyResult, Json, Method, R, S

FORMAT = 2
MOST_BYTES = 256 << 20


def as_json(method: Method[S, R], result: R) -> Json:
    import msgspec

    stored = {each.name: getattr(result, each.name) for each in fields(result)}
    whole = {"format": FORMAT, "kind": method.command, **result.derived(), **stored}
    data: Json = msgspec.to_builtins(whole, enc_hook=list)  # for sequences of our own, such as a table's rows
    return data


def result_text(method: Method[S, R], result: R) -> str:
    """With a checksum, since work that goes on from damaged totals would look right and be wrong."""
    data = as_json(method, result)
    if len(text := json.dumps(data | {"checksum": _checksum(data)}) + "\n") > MOST_BYTES:
        raise InputError(f"these results are larger than {MOST_BYTES >> 20} MB, and could not be opened again")
    return text


def read_result(method: Method[S, R], data: Json) -> R | None:
    """None if the JSON is not that method's."""
    import msgspec

    try:
        today = data if "kind" in data else method.from_format_1 and method.from_format_1(data)
        if not today or today.get("kind", method.command) not in (method.command, *method.from_other_kinds):
            return None
        check_format(data.get("format", 1), FORMAT)
        if "checksum" in data and data["checksum"] != _checksum(data):
            raise InputError("these results are damaged: their checksum does not match")
        if upgrade := method.from_other_kinds.get(today.get("kind", "")):
            today = upgrade(today)
        if not isinstance(given := today["settings"], dict):
            raise InputError(f"'settings' must be an object, not {quoted(given)}")
        result: R = msgspec.convert(today | {"settings": method.read_settings(given)}, method.result)
        if "checksum" not in data:
            _try_out(result)
        return result
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"these results lack {error}") from None
    except (TypeError, AttributeError, ValueError, IndexError, ArithmeticError, msgspec.ValidationError) as error:
        raise InputError(f"these results are damaged: {error}") from None


def _try_out(result: AnyResult) -> None:
    """Works out what a view or an export will, so that a value that was edited wrongly is refused on opening."""
    result.heading(), result.summary(), result.progress(), list(result.found())
    for table in result.tables():
        table.for_reading()


def _checksum(data: Json) -> str:
    rest = {key: value for key, value in data.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(rest, sort_keys=True).encode()).hexdigest()
