"""ctypes cannot read parzen.h, so the compiler checks that the package's copies of it still agree."""

import ctypes
import subprocess
from pathlib import Path

from parzen import Flag, _library


def test_structures_and_constants_match_the_header():
    claims = [f"PZ_BAD_INPUT == {_library.BAD_INPUT}", f"PZ_FORMAT_TEXT == {_library.FORMAT_TEXT}"]
    claims += [f"PZ_FLAG_{flag.name} == {flag.value}" for flag in Flag]
    for structure in _library.Error, _library.Progress, _library.Observer, _library.Subset:
        name = f"pz_{structure.__name__.lower()}"
        claims.append(f"sizeof({name}) == {ctypes.sizeof(structure)}")
        for field, _ in structure._fields_:
            claims.append(f"offsetof({name}, {field}) == {getattr(structure, field).offset}")
    source = '#include "parzen.h"\n' + "".join(f'_Static_assert({c}, "{c}");\n' for c in claims)
    headers = Path(__file__).parents[2] / "src"
    subprocess.run(["cc", "-fsyntax-only", "-I", headers, "-xc", "-"], input=source, text=True, check=True)
