"""Runs the command for the tests beside this file.

MERKLIZE names the program, and MERKLIZE_DEVICE where it builds trees (cpu unless it is set).
"""

import json
import os
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
PROGRAM = os.path.abspath(os.environ.get("MERKLIZE", PROJECT / "build/merklize"))
DEVICE = os.environ.get("MERKLIZE_DEVICE", "cpu")
MIB = 1 << 20

ALICE = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed"
BOB = "0xfB6916095ca1df60bB79Ce92cE3Ea74c37c5d359"

MPI_PROGRAM = PROGRAM + "-mpi"
# Open MPI must be told to let root run it, and to put more ranks than cores on a machine.
MPI_ENVIRONMENT = {
    **os.environ,
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_pml": "ob1",
}

# A sanitizer's own memory hides the program's.
measures_memory = unittest.skipIf(os.environ.get("MERKLIZE_SANITIZE"), "a sanitizer is on")


preloads = unittest.skipIf(os.environ.get("MERKLIZE_SANITIZE"), "a sanitizer's library must be loaded first")


def csv(types="address,uint256"):
    return ["--scheme", "openzeppelin", "--input", "csv", "--types", types]


def limit(kind, amount):
    return lambda: resource.setrlimit(kind, (amount, amount))


class CommandTest(unittest.TestCase):
    """Each test has a folder of its own, where the command runs."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def library_of(self, source, compiler="cc"):
        """Compiles C for LD_PRELOAD, to stand in for a system that behaves otherwise than this one."""
        words = [compiler, "-shared", "-fPIC", "-o", "preload.so", self.write("preload.c", source)]
        subprocess.run(words, cwd=self.folder, check=True)
        return str(self.folder / "preload.so")

    def sparse(self, name, size, last_byte=b"\x01"):
        with open(self.folder / name, "wb") as file:
            file.seek(size - 1)
            file.write(last_byte)
        return name

    def command(self, *words):
        builds = words and words[0] in ("root", "prove", "hash") and "--device" not in words
        words = [words[0], "--device", DEVICE, *words[1:]] if builds else words
        return [PROGRAM, *map(str, words)]

    def call(self, *words, status=0, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 300, **options}
        if "stdin" not in options:
            options.setdefault("input", b"")
        done = subprocess.run(self.command(*words), cwd=self.folder, check=False, **options)
        self.assertEqual(done.returncode, status, f"{words}: {done.stderr}")
        return done

    def output(self, *words, **options):
        return self.call(*words, **options).stdout.decode()

    def root(self, *words, **options):
        return self.output("root", *words, **options).split()[0]

    def prove(self, *words, **options):
        """Also leaves the proof in proof.json."""
        text = self.output("prove", *words, **options)
        self.write("proof.json", text)
        return json.loads(text)

    def fails(self, status, message, *words, **options):
        """The command prints only one line, on standard error. That holds the message, and is returned."""
        done = self.call(*words, status=status, **options)
        lines = [line for line in done.stderr.decode().splitlines() if "as a header" not in line]
        self.assertEqual(len(lines), 1, lines)
        self.assertIn(message, lines[0])
        self.assertFalse(done.stdout)
        return lines[0]
