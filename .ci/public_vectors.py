#!/usr/bin/env python3
"""public_vectors.py MERKLIZE FOLDER [DEVICE]: checks BLAKE3's test vectors and the RFC 6962 inclusion probes."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path


def check_blake3(program: str, path: Path, device: str, key_path: Path) -> Iterator[tuple[str, bool]]:
    vectors = json.loads(path.read_text())
    key_path.write_text(vectors["key"].encode().hex())
    modes: dict[str, list[str]] = {"hash": [], "keyed_hash": ["--key-file", str(key_path)]}
    for case in vectors["cases"]:
        message = bytes(i % 251 for i in range(case["input_len"]))
        for mode, key in modes.items():
            command = [program, "hash", "--device", device, "--length", "131", *key]
            output = subprocess.run(command, input=message, capture_output=True, check=False).stdout
            yield f"BLAKE3 {mode} of {len(message)} bytes", output.decode() == f"{case[mode]}  -\n"


def check_rfc6962(program: str, path: Path) -> Iterator[tuple[str, bool]]:
    for probe in json.loads(path.read_text())["inclusion"]:
        proof = {
            "format": "merklize-proof-v1",
            "scheme": "rfc6962",
            "hash": "sha256",
            "leaf_count": int(probe["size"]),
            "indices": [int(probe["index"])],
            "leaves": [probe["leaf_hash"]],
            "siblings": probe["siblings"],
        }
        command = [
            program,
            "verify",
            "--scheme",
            "rfc6962",
            "--prehashed",
            "--leaves",
            probe["size"],
            "--root",
            probe["root"],
        ]
        status = subprocess.run(command, input=json.dumps(proof).encode(), capture_output=True, check=False).returncode
        yield f"RFC 6962 {probe['name']}", status == (0 if probe["valid"] else 1 if len(probe["root"]) == 64 else 2)


def main(program: str, folder: str, device: str = "cpu") -> int:
    with tempfile.TemporaryDirectory() as scratch:
        results = [
            *check_blake3(program, Path(folder, "blake3_test_vectors.json"), device, Path(scratch, "key")),
            *check_rfc6962(program, Path(folder, "rfc6962_probes.json")),
        ]
    failed = [name for name, is_right in results if not is_right]
    print(*failed, f"{len(results) - len(failed)} passed, {len(failed)} failed", sep="\n")
    return 1 if failed or not results else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
