"""Finds whose each file of a frozen build is, checks its terms, and gathers the texts of its licence."""

import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from functools import cache
from importlib.metadata import Distribution, distributions
from pathlib import Path
from typing import NamedTuple

LIBRARIES = tomllib.loads(Path(__file__).with_name("libraries.toml").read_text(encoding="utf-8"))
NOTICES = Path(__file__).with_name("notices")  # the terms that a wheel leaves out: its own, or those of its font
DOCS, COMMON = Path("/usr/share/doc"), Path("/usr/share/common-licenses")


class Owner(NamedTuple):
    """A wheel, a system package or Python itself."""

    name: str
    terms: str
    texts: tuple[Path, ...]


def faults(owners: Mapping[Path, Owner | None]) -> list[str]:
    """Why these files, each with its owner, may not be handed out."""
    found = set()
    for path, owner in owners.items():
        if library := library_name(path):
            found.update(_library_faults(path, library, owner))
        if not owner:
            found.add(f"{path} belongs to no known package")
        elif not owner.texts or not all(text.is_file() for text in owner.texts):
            found.add(f"the licence of {owner.name} was not found")
        elif is_gpl(owner.terms):
            found.add(f"{owner.name} is under {owner.terms}")
    return sorted(found)


def _library_faults(path: Path, library: str, owner: Owner | None) -> Iterable[str]:
    if not library_terms(library):
        yield f"{path.name} is not among the libraries in libraries.toml that are known not to be GPL"
    if owner and path.parent.suffix == ".libs":
        word = next((word for name, word in LIBRARIES["named"].items() if fnmatchcase(library, name)), library)
        if not any(word.lower() in _read(text).lower() for text in owner.texts if text.is_file()):
            yield f"the licence of {owner.name} does not cover its {path.name}"


def library_name(path: Path) -> str:
    """It is "png16" for libpng16-1d1ba958.so.16, and empty for anything but a shared library."""
    name = re.match(r"lib(.+?)(-[0-9a-f]{8})*(-\d+)?(\..*)?\.so(\.[\d.]+)?$", path.name)
    return name[1] if name and "plugins" not in path.parts[-3:-2] else ""  # a Qt plugin is judged by what it links


def library_terms(library: str) -> str:
    allowed = LIBRARIES["allowed"].items()
    return next((terms for terms, names in allowed if any(fnmatchcase(library, name) for name in names)), "")


def is_gpl(terms: str) -> bool:
    """Whether some part of the terms leaves no choice but the GPL, without an exception for programs that use it."""
    gpl = re.compile(r"\bA?GPL|GNU (Affero )?General Public")
    return any(
        all(gpl.search(choice) and "exception" not in choice for choice in part.split(" OR "))
        for part in terms.split(" AND ")
    )


def owners_of(files: Iterable[Path]) -> dict[Path, Owner | None]:
    in_wheels = {
        Path(str(file.locate())).resolve(): owner
        for wheel in distributions()
        for owner in [wheel_owner(wheel)]
        for file in wheel.files or ()
    }
    return {path: in_wheels.get(path.resolve()) or _python_owner(path) or _system_owner(path) for path in files}


def wheel_owner(wheel: Distribution) -> Owner:
    metadata = wheel.metadata
    classes = [entry.split(" :: ")[-1] for entry in metadata.get_all("Classifier", []) if entry.startswith("License")]
    terms = metadata.get("License-Expression") or metadata.get("License") or " OR ".join(classes) or "see its folder"
    texts = [
        Path(str(file.locate()))
        for file in wheel.files or ()
        if re.search(r"(?i)licen[cs]e|copying|notice", str(file)) and file.suffix not in (".py", ".pyc")
    ]
    texts += NOTICES.glob(f"{wheel.name}.txt")
    if re.match(r"(?i)pyside6|shiboken6", wheel.name):
        # Qt's wheels only name their terms. Debian has the notices of the code inside Qt, and of the ICU beside it.
        texts += [COMMON / "LGPL-3", COMMON / "GPL-3", _debian_notice("libqt6core6*"), _debian_notice("libicu[0-9]*")]
    if any("quadmath" in file.name for file in wheel.files or ()):
        texts.append(COMMON / "LGPL-2.1")
    return Owner(f"{wheel.name} {wheel.version}", terms.splitlines()[0], tuple(texts))


def _python_owner(path: Path) -> Owner | None:
    library = Path(sysconfig.get_path("stdlib")).resolve()
    standard = path.resolve().is_relative_to(library) and "site-packages" not in path.parts
    if standard or library_name(path) == "python3":
        return Owner(f"Python {sys.version.split()[0]}", "Python-2.0", (library / "LICENSE.txt",))
    return None


def _system_owner(path: Path) -> Owner | None:
    if not shutil.which("dpkg"):
        return None
    real = path.resolve()  # dpkg may know it under /lib or under /usr/lib
    found = subprocess.run(["dpkg", "-S", f"*/{real.parent.name}/{real.name}"], capture_output=True, text=True).stdout
    if not found:
        return None
    package = found.partition(":")[0]
    notice = _debian_notice(package)
    cited = set(re.findall(r"common-licenses/([\w.-]*\w)", _read(notice))) if notice.is_file() else set()
    texts = [COMMON / name for name in sorted(cited) if (COMMON / name).is_file()]
    return Owner(package, "see its libraries", (notice, *texts))


def _debian_notice(package: str) -> Path:
    return min(DOCS.glob(package), default=DOCS / package) / "copyright"


@cache
def _read(text: Path) -> str:
    return text.read_text(encoding="utf-8", errors="replace")


def write_licences(owners: Mapping[Path, Owner], folder: Path) -> None:
    """A folder of texts for each owner, and an index of the owners and their shared libraries."""
    index = []
    for owner in sorted(set(owners.values()), key=lambda owner: owner.name.lower()):
        (place := folder / owner.name.split()[0]).mkdir(parents=True)
        for number, text in enumerate(owner.texts, 1):
            shutil.copy(text, place / f"{number}-{text.parent.name}-{text.name}")
        libraries = {library_name(path) for path in owners if owners[path] == owner} - {""}
        index.append(f"{owner.name}: {owner.terms}")
        index += [f"    lib{library}: {library_terms(library)}" for library in sorted(libraries)]
    (folder / "INDEX.txt").write_text("\n".join(index) + "\n", encoding="utf-8")
