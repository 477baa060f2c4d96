"""Options that do not go together, help, devices, and output that cannot be written."""

import os
import re
import shlex
import subprocess
from pathlib import Path

from support import PROGRAM, CommandTest

CSV = "--scheme openzeppelin --input csv --types address,uint256"
ROOT = "--root " + "00" * 32

REFUSED = {
    "": "which command",
    "frobnicate": "no command",
    "root --leaf 4 data": "no option --leaf",
    "root --leaves 4 data": "no option --leaves",
    "root --hash blake3 --hash sha256 data": "given twice",
    "root --scheme merkle data": "there are counted, plain",
    "root --hash sha3 data": "there are blake3",
    "root --hash keccak-u64 data": "does not take keccak-u64",
    "root --hash": "needs a value",
    "root --hash= data": "needs a value",
    "root --cap-height 0 data": "has no caps",
    "root --sort-pairs data": "sorted pairs",
    "root --sort-leaves data": "only with --scheme plain",
    "root --keep-order data": "only with --scheme openzeppelin",
    "root --mask first:20 data": "does not take a mask",
    "root --scheme plain --mask middle:20 data": "first:N or last:N",
    "root --scheme plain --mask first:4294967316 data": "first:N or last:N",
    "root --scheme plain --mask first:15 data": "from 16 to 32",
    "root --scheme plain --mask last:20 --sort-pairs --input chunks data": "a mask with sorted pairs",
    "root --lift 4 data": "a lift",
    "root --scheme winterfell --partition-size 0 data": "from 1",
    "root --leaf-size 0 data": "from 1",
    "root --leaf-size=-1 data": "whole number",
    "root --leaf-size 1k data": "whole number",
    "root --leaf-size 16777217 data": "to 16777216",
    "root --prehashed --leaf-size 64 data": "a digest's 32 bytes",
    "root --input lines --leaf-size 4 data": "only with --input chunks",
    "root --types address data": "needs --input csv",
    "root --input csv --types address data": "explicit --scheme",
    "root --scheme plain --input csv data": "needs --types",
    "root --scheme openzeppelin data": "needs --input csv",
    "root --scheme openzeppelin --prehashed data": "needs --input csv",
    "root --scheme openzeppelin --input csv --types uint7 data": "not a supported type",
    "root --scheme openzeppelin --input csv --types string data": "--header or --no-header",
    f"root {CSV} --header --no-header data": "contradicts",
    f"root {CSV} --columns a data": "1 names",
    f"root {CSV} --dump data data": "overwrite the input",
    f"root {CSV} --dump data other": "replaces only an earlier dump",
    f"root {CSV} --dump - data": "standard output has the root",
    f"root {CSV} --dump --json data": "--dump needs a value",
    f"root {CSV} --columns 0,1 data": "counts from 1",
    f"root {CSV} --packed --dump tree.json data": "no --packed",
    "root --scheme openzeppelin --input hex --dump tree.json data": "needs --types",
    "root --scheme plain --input csv --packed --types string,uint8,bytes data": "would be the same leaf",
    "root --scheme plain --input csv --types address:18 data": "not an integer type",
    "root --scheme plain --input csv --types uint256:78 data": "from 0 to 77",
    "root --scheme plain --input json --types bool --header data": "needs --input csv",
    "root --input json --types bool data": "explicit --scheme",
    "root --packed data": "needs --input csv or json",
    "root --quiet data": "only with --check",
    "prove --find 1 data": "needs --input csv or json",
    f"prove {CSV} --find 1 --all data": "either --index or --all",
    "prove --index 2-1 data": "ascending ranges",
    "prove --index 1- data": "ascending ranges",
    f"verify {ROOT} --index 0 data": "goes with a bare path",
    f"verify {ROOT} --leaf 00 --index 0 data": "needs --leaves",
    f"verify {ROOT} --leaf 00 --leaves 2 data": "needs --index",
    f"verify {ROOT} --scheme openzeppelin --leaf 0 data": "--leaf takes hex",
    f"verify {ROOT} --scheme openzeppelin --leaf 00 --leaf-file data data": "only one of",
    f"verify {ROOT} --scheme openzeppelin --values 1 data": "need --types",
    f"verify {ROOT} --scheme openzeppelin --types uint8 --values 1,000 data": "there are 2, but --types has 1",
    f"verify {ROOT} --scheme openzeppelin --types uint8 --values 256 data": "out of range",
    "root --scheme openzeppelin --input lines data": "or --prehashed",
    "root --scheme openzeppelin --input chunks data": "or --prehashed",
    "root --matrix /dev/null:4": "has no rows",
    "prove --index 0 --solidity --hash blake3-192 data": "digests of 32 bytes",
    "root --dump tree.json data": "only with --scheme openzeppelin",
    "root --matrix data": "FILE:ROW_BYTES",
    "root --matrix data:0": "FILE:ROW_BYTES",
    "root --matrix data:7": "not a whole number of rows",
    "root --matrix data:4 data": "takes the place of FILE",
    "root --matrix data:4 --matrix data:8": "equally tall",
    "root --scheme plonky3 data": "not a whole number of rows",
    "root --device tpu data": "auto, cpu, gpu or gpu:N",
    "root --threads 0 data": "from 1",
    "root missing": "missing: No such file",
    "root .": "Is a directory",
    "prove data": "either --index or --all",
    "prove --index 0 --all data": "either --index or --all",
    "prove --index 1 data": "no leaf 1 in a tree of 1",
    "prove --index 0,,1 data": "whole numbers",
    "prove --index 18446744073709551616 data": "whole numbers",
    "prove --index 0 data data": "one file",
    "verify data": "needs --root",
    "verify --root 0x1234 data": "but it has 2 bytes",
    "verify --root xyz data": "not a hex digit",
    f"verify {ROOT} missing": "No such file",
    f"verify {ROOT} --device cpu data": "no option --device",
    f"verify {ROOT} --leaf-size 4 data": "how to read --file",
    f"verify {ROOT} --scheme plain data": "needs --leaves",
    f"verify {ROOT} --scheme stwo --leaves 4 data": "needs --shape",
    f"verify {ROOT} --scheme stwo --shape 4 data": "ROWSxROW_BYTES",
    f"verify {ROOT} --scheme openzeppelin --leaves 4 data": "bind no count",
    "hash --hash keccak-u64 data": "does not bind the length",
    "hash --hash sha256 --length 16 data": "exactly 32 bytes",
    "hash --row-size 7 data": "the last row has 1 bytes",
    "hash --scheme plain data": "no option --scheme",
    "info data": "no arguments",
}


class Usage(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("data", bytes(64))

    def test_bad_usage_gets_one_line_and_status_2(self):
        for line, message in REFUSED.items():
            with self.subTest(line):
                self.fails(2, message, *shlex.split(line))

    def test_help_shows_examples(self):
        self.assertIn("Examples:\n  merklize root", self.output("--help"))
        for command in ("root", "prove", "verify", "hash", "info"):
            self.assertIn(f"Examples:\n  merklize {command}", self.output(command, "--help"))
        self.assertRegex(self.output("--version"), r"^merklize \d+\.\d+\.\d+\n$")

    def test_hash_offers_only_hashes_that_bind_a_length(self):
        self.assertNotRegex(self.output("hash", "--help"), "keccak-u64|poseidon2")
        self.assertIn("blake2s-7r", self.output("hash", "--help"))

    def test_info(self):
        self.assertRegex(self.output("info"), r"(?s)^cpu: \d+ threads.*\ngpu.*schemes: counted.*hashes: blake3")

    def test_only_auto_falls_back_to_the_cpu(self):
        hidden = {"env": {**os.environ, "CUDA_VISIBLE_DEVICES": ""}}
        for name in ("data", self.write("empty", "")):
            self.fails(3, "no GPU", "root", "--device", "gpu", name, **hidden)
        self.fails(3, "GPU", "root", "--device", "gpu:99", "data")
        # One thread of Keccak on leaves of a byte is slow enough for `auto` to want a GPU.
        slow = ["--hash", "keccak256", "--leaf-size", 2, "--threads", 1, self.sparse("large", 17 << 20)]
        if not os.environ.get("MERKLIZE_SANITIZE"):
            self.assertEqual(self.root("--device", "auto", *slow, **hidden), self.root(*slow[:4], "large"))

    def test_auto_starts_no_cuda_for_a_small_file(self):
        def loads_cuda(device):
            done = subprocess.run(
                self.command("root", "--device", device, "data"),
                cwd=self.folder,
                check=False,
                env={**os.environ, "LD_DEBUG": "libs"},
                capture_output=True,
            )
            return b"libcuda.so" in done.stderr

        self.assertFalse(loads_cuda("auto"))
        self.assertEqual(loads_cuda("gpu"), "gpu code: none" not in self.output("info"))

    def test_a_full_disk_or_a_closed_pipe(self):
        with open("/dev/full", "wb") as full:
            self.fails(3, "No space left", "root", "data", stdout=full)
        reader, writer = os.pipe()
        os.close(reader)
        self.fails(3, "Broken pipe", "prove", "--index", 0, "data", stdout=writer)
        os.close(writer)

    def test_libcsv_is_linked_as_the_build_was_told(self):
        cache = Path(PROGRAM).with_name("CMakeCache.txt")
        is_static = cache.exists() and re.search(r"(?mi)^MERKLIZE_STATIC_CSV:\w+=(ON|TRUE|YES|1)$", cache.read_text())
        self.assertEqual(b"libcsv.so" in Path(PROGRAM).read_bytes(), not is_static)
