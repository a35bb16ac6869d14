import platform
from argparse import ArgumentParser
from importlib import import_module
from importlib.metadata import version

from benchmark import climb, sequences
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jobs import thread_count

PARTS = (
    "levin",
    "beyond",
    "scale",
    "learning",
    "climb",
    "control",
    "labs",
    "commands",
    "limits",
    "window",
    "compiling",
    "reach",
    "sequences",
)

parser = ArgumentParser(prog="packaging/benchmark.sh")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
climb.add_options(parser)
sequences.add_options(parser)
options = vars(parser.parse_intermixed_args())
words = options.pop("parts") or PARTS
options_of = {"climb": {name: options.pop(name) for name in ("rows", "full")}}
parts, files = [word for word in words if word in PARTS], [word for word in words if word not in PARTS]
if files and "sequences" not in parts:
    parser.error(f"unknown part: {', '.join(files)}")
print(f"{platform.machine()}, {thread_count(None)} cores, Python {platform.python_version()}, numba {version('numba')}")
for part in parts:
    print(f"\n## {part}", flush=True)
    if part != "sequences":
        import_module(f"benchmark.{part}").measure(**options_of.get(part, {}))
        continue
    try:
        sequences.measure(files, **options)
    except InputError as error:
        parser.error(str(error))
