"""Checks that includes point one way: each part of the project may include only itself and the parts listed for it."""

import re
import sys
from pathlib import Path
from typing import Iterator, Optional

PROJECT = Path(__file__).resolve().parent.parent
PUBLIC = "include/merklize/"

# A file belongs to the first part whose pattern matches its path.
PATTERNS = {
    "base": PUBLIC + r"detail/(base|ranges|rules)\.hpp",
    "hash bodies": PUBLIC + r"(hash|detail/poseidon2)/",
    "make_hash": PUBLIC + r"\w*make_hash\.",
    "public": PUBLIC + r"(\w+\.h|detail/blueprint\.hpp)",
    "tables": PUBLIC + r"detail/tables\.hpp",
    "roles": PUBLIC + r"detail/(roles|host_table)\.hpp",
    "rows": PUBLIC + r"detail/rows/",
    "lanes": PUBLIC + r"detail/cpu/",
    "jobs": PUBLIC + r"detail/gpu/(jobs|\w+_job|leaf_outline)\.hpp",
    "kernels": PUBLIC + r"detail/gpu/",
    "schedule": r"cuda/schedule/",
    "runtime": r"cuda/runtime/",
    "gpu": r"cuda/",
    "lane tables": r"src/lanes/",
    **{name: f"src/{name}/" for name in "support hashes rules proof plan stream cpu json c mpi io cli".split()},
}

LIBRARY = {"base", "public", "tables", "support"}
MAY_INCLUDE: dict[str, set[str]] = {
    "base": set(),
    "hash bodies": {"base"},
    "public": {"base"},
    "tables": {"base", "public"},
    "roles": {"base", "hash bodies", "public", "tables"},
    "rows": {"base", "hash bodies", "public"},
    "lanes": {"base", "hash bodies", "tables", "roles"},
    "jobs": {"public", "tables", "rows"},
    "kernels": {"hash bodies", "roles", "rows", "jobs"},
    "make_hash": {"public", "roles", "lanes", "kernels"},
    "support": {"base", "public"},
    "hashes": {"hash bodies", "public"},
    "rules": LIBRARY | {"roles", "hashes"},
    "lane tables": LIBRARY | {"lanes", "hashes", "rules"},
    "proof": LIBRARY | {"rules", "lane tables"},
    "plan": LIBRARY | {"rows", "rules", "proof"},
    "stream": LIBRARY | {"rules", "proof", "plan"},
    "cpu": LIBRARY | {"rows", "lanes", "lane tables", "rules", "plan", "stream"},
    "schedule": {"rows", "jobs", "plan"},
    "runtime": LIBRARY | {"jobs", "hashes", "schedule"},
    "gpu": LIBRARY | {"rows", "jobs", "kernels", "hashes", "rules", "plan", "stream", "runtime"},
    "json": {"public", "support"},
    "c": {"public", "support", "plan"},
    "mpi": {"public", "support", "rules", "proof"},
    "io": {"public", "support", "json"},
    "cli": {"public", "support", "io"},
}


def part_of(path: Path) -> Optional[str]:
    name = path.relative_to(PROJECT).as_posix()
    return next((part for part, pattern in PATTERNS.items() if re.match(pattern, name)), None)


def faults() -> Iterator[str]:
    for path in sorted(p for folder in ("include", "src", "cuda") for p in (PROJECT / folder).rglob("*.[ch]*")):
        part = part_of(path)
        if part is None:
            yield f"{path} belongs to no part"
            continue
        for name in re.findall(r'(?m)^#include [<"](\S+)[">]', path.read_text()):
            found = [p for p in (PROJECT / root / name for root in ("include", "src", "cuda")) if p.is_file()]
            if found and part_of(found[0]) not in MAY_INCLUDE[part] | {part}:
                yield f"{path}: {part} may not include {name}, of {part_of(found[0])}"


if __name__ == "__main__":
    order = list(MAY_INCLUDE)
    assert all(order.index(other) < order.index(part) for part in order for other in MAY_INCLUDE[part]), "a cycle"
    sys.exit("\n".join(faults()) or 0)
