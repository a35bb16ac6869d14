"""A method's command line, made from its settings."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path

from levinscope.app.cli.console import existing
from levinscope.engine.core.domains import Choice, Domain, Flag
from levinscope.engine.core.errors import InputError, quoted
from levinscope.engine.core.method import AnyMethod
from levinscope.engine.core.settings import Setting, setting_named


def add_flags(parser: ArgumentParser, method: AnyMethod) -> None:
    for setting in method.fields.values():
        _add_flag(parser, setting)
    if "seed" not in method.fields:  # so that a script may give every command one
        parser.add_argument("--seed", dest="unused_seed", help=SUPPRESS)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="any setting, by its name")
    parser.add_argument("--threads", metavar="N", help="how many threads (one for each core)")
    parser.add_argument("--checkpoint", type=Path, metavar="FILE", help="resume from this file, and keep it up to date")
    parser.add_argument("--out", type=Path, metavar="FILE", help="save the results or the net found, or export them")
    if method.uses_cluster:
        parser.add_argument("--scheduler", metavar="ADDRESS", help="hand the work to a Dask cluster")
    if method.walk:
        parser.add_argument("--walk", action="store_true", help="tell every step of the search")
    parser.set_defaults(method=method, scheduler=None, walk=False, chart=None)


def _add_flag(parser: ArgumentParser, setting: Setting) -> None:
    domain, flag = setting.domain, "--" + setting.name.replace("_", "-")
    about = (setting.about + f" ({setting.usual})" * bool(setting.usual)).replace("%", "%%")
    if isinstance(domain, Flag):
        off = f"--no-{flag[2:]}" if domain.off == "no" else f"--{domain.off}"
        either = parser.add_mutually_exclusive_group()
        either.add_argument(flag, action="store_true", default=None, help=about)
        either.add_argument(off, dest=setting.name, action="store_false", default=None, help=f"the opposite of {flag}")
        return
    metavar = "|".join(domain.words) if isinstance(domain, Choice) else domain.metavar
    if setting.positional:
        parser.add_argument("words", nargs="*", metavar=metavar, help=about)
        about = "the same, as a flag"
    parser.add_argument(flag, metavar=metavar, help=about)


def given_settings(method: AnyMethod, arguments: Namespace) -> tuple[dict[str, object], list[Path]]:
    """What was typed, by setting, and the files among it."""
    given: dict[str, object] = {}
    files: list[Path] = []
    for name, setting in method.fields.items():
        typed, words = getattr(arguments, name), arguments.words if setting.positional else []
        if words and typed is not None:
            raise InputError(f"the {name} is given twice: as {quoted(' '.join(words))} and as {quoted(typed)}")
        given[name] = (
            _given_words(words or [typed], setting.domain, files) if words or isinstance(typed, str) else typed
        )
    for pair in arguments.set:
        key, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"--set takes KEY=VALUE, not {quoted(pair)}")
        name = setting_named(key, method.fields)
        given[name] = _given_words([value], method.fields[name].domain, files)
    return given, files


def _given_words(words: list[str], domain: Domain[object], files: list[Path]) -> object:
    if not (domain.many and domain.file_kind and "".join(words).strip()):
        return _text_or_file(" ".join(words), domain, files)
    items = (_text_or_file(word, domain, files) for word in words)
    lists = (item.replace(",", " ").split() if isinstance(item, str) else [item] for item in items)
    return [item for each in lists for item in each]


def _text_or_file(word: str, domain: Domain[object], files: list[Path]) -> str | Path:
    if not domain.file_kind or word in domain.choices:
        return word
    if path := existing(word):
        files.append(path)
        return path
    if Path(word).suffix[1:].isalpha() or "/" in word or "\\" in word:
        raise InputError(f"{word}: there is no such file")
    return word
