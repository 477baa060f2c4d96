"""Files and pipes of any size, lists of roots, and `hash`."""

import hashlib
import json
import os
import pty
import random
import subprocess
import time
from pathlib import Path

from support import DEVICE, MIB, CommandTest, measures_memory

DATA = random.Random(1).randbytes(9 * MIB + 77)


class Files(CommandTest):
    def test_a_file_a_pipe_and_any_threads_agree(self):
        self.write("data", DATA)
        for rules in ([], ["--leaf-size", 1000], ["--scheme", "rfc6962", "--leaf-size", 3 * MIB]):
            root = self.root(*rules, "data")
            self.assertEqual(self.output("root", *rules, input=DATA), f"{root}  -\n")
            self.assertEqual(self.root(*rules, "--threads", 5, "data"), root)
            self.assertEqual(
                self.prove(*rules, "--index", "3,0", input=DATA), self.prove(*rules, "--index=0,3", "data")
            )

    def test_standard_input_is_read_from_where_it_stands(self):
        with open(self.folder / self.write("data", DATA), "rb", buffering=0) as file:
            file.seek(12345)
            self.assertEqual(self.root(stdin=file), self.root(input=DATA[12345:]))

    def test_it_carries_on_past_an_unreadable_file(self):
        done = self.call("root", self.write("a", "1"), "missing", self.write("b", "2"), status=2)
        self.assertEqual([line[64:] for line in done.stdout.decode().splitlines()], ["  a", "  b"])
        self.assertIn(b"missing", done.stderr)

    def test_very_many_names(self):
        root = self.root(self.write("a", "1"))
        listing = self.output("root", "--device", "cpu", *["a"] * 100_000)
        self.assertEqual(listing, f"{root}  a\n" * 100_000)

    def test_odd_names_stay_text_and_can_be_checked(self):
        names = ["new\nline", "back\\slash", "\x1b[31m", os.fsdecode(b"\xff"), ' "quoted" ', "*star", "é", "-dash"]
        for number, name in enumerate(names):
            self.write(name, str(number))
        listing = self.output("root", "--", *names)
        self.assertEqual(len(listing.splitlines()), len(names))
        self.assertRegex(listing, r"^\\[0-9a-f]{64}  new\\nline\n")
        self.assertNotIn("\x1b", listing)
        records = self.output("root", "--json", "--", *names)
        self.assertEqual(
            [json.loads(line)["name"] for line in records.splitlines()], [*names[:3], {"hex": "ff"}, *names[4:]]
        )
        for saved in (listing, records, "\ufeff" + listing.replace("\n", "\r\n") + "\r\n"):
            self.assertEqual(self.output("root", "--check", self.write("list", saved)).count(": OK\n"), len(names))

    def test_check_reports_each_failure(self):
        self.write("list", self.output("root", *(self.write(name, name) for name in "abc")))
        self.write("a", "changed")
        os.remove(self.folder / "b")
        self.assertEqual(self.output("root", "--check", "list", status=1), "a: FAILED\nb: FAILED\nc: OK\n")
        self.fails(2, "line 1", "root", "--check", self.write("list", "1234  c\n"))
        self.fails(2, "no roots", "root", "--check", self.write("list", "\n"))
        self.fails(2, "line 1", "root", "--check", self.write("list", '{"root": ' + "[" * 100000))

    def test_only_a_json_list_tells_a_file_from_its_two_digests(self):
        self.write("file", DATA[:2048])
        self.write("text", self.output("root", "--scheme", "plain", "file"))
        self.write("json", self.output("root", "--scheme", "plain", "--json", "file"))
        self.assertEqual(self.output("root", "--check", "json"), "file: OK\n")
        self.write("file", bytes.fromhex(self.output("hash", "--row-size", 1024, "file")))
        self.assertEqual(self.output("root", "--scheme", "plain", "file"), (self.folder / "text").read_text())
        self.fails(2, "--json", "root", "--scheme", "plain", "--check", "text")
        self.fails(2, "--json", "root", "--scheme", "rfc6962", "--prehashed", "--check", "text")
        self.assertEqual(self.output("root", "--check", "json", status=1), "file: FAILED\n")

    def test_the_schemes_that_each_kind_of_list_serves(self):
        for scheme in ("counted", "plain", "plonky3", "winterfell", "stwo", "openzeppelin", "rfc6962"):
            rules = ["--scheme", scheme]
            rules += ["--prehashed", "--input", "chunks"] if scheme == "openzeppelin" else ["--leaf-size", 32]
            self.write("file", DATA[:128])
            self.write("text", self.output("root", *rules, "file"))
            self.write("json", self.output("root", *rules, "--json", "file"))
            if scheme in ("counted", "rfc6962"):
                self.assertEqual(self.output("root", *rules, "--check", "text"), "file: OK\n")
            else:
                self.fails(2, "--json", "root", *rules, "--check", "text")
            self.assertEqual(self.output("root", "--check", "json"), "file: OK\n")
            self.write("file", DATA[1:129])
            self.assertEqual(self.output("root", "--check", "json", status=1), "file: FAILED\n")

    def test_a_file_that_is_no_list_is_not_read_to_its_end(self):
        errors = self.call("root", "--check", self.write("list", "1\n" * 1000), status=2).stderr.splitlines()
        self.assertEqual(errors[10:], [b"merklize: list: this is no list of roots"])

    def test_no_record_is_too_long_to_check(self):
        rules = ["--scheme", "plain", "--leaf-size", 1, "--cap-height", 18]
        self.fails(2, "lower --cap-height", "root", "--json", *rules, input=bytes(1 << 18))

    def test_a_json_list_records_the_rules_but_never_the_key(self):
        key = "5e" * 32
        matrices = ["--matrix", self.write("m:1", DATA[:64]) + ":8", "--matrix", self.write("2", DATA[:32]) + ":4"]
        record = self.output(
            "root", "--json", "--scheme", "plain", "--cap-height", 1, "--key-file", self.write("key", key), *matrices
        )
        self.assertNotIn(key, record)
        self.assertEqual(json.loads(record)["shape"], "8x8,8x4")
        self.fails(2, "needs --key-file", "root", "--check", self.write("list", record))
        self.fails(2, "its own rules", "root", "--check", "list", "--hash", "sha256")
        self.assertIn(": OK", self.output("root", "--check", "list", "--key-file", "key"))

    def peak_and_output(self, *words, **options):
        with subprocess.Popen(self.command(*words), cwd=self.folder, stdout=subprocess.PIPE, **options) as process:
            # Not the count from wait4, which takes in this interpreter as it was before the program replaced it.
            peak = 0
            while process.poll() is None:
                with open(f"/proc/{process.pid}/status", encoding="ascii") as status:
                    peak = max([peak] + [int(line.split()[1]) * 1024 for line in status if line.startswith("VmHWM")])
                time.sleep(0.01)
            self.assertEqual(process.returncode, 0)
            return peak, process.stdout.read().decode()

    @measures_memory
    def test_a_file_past_4_gib_in_bounded_memory(self):
        size = (1 << 32) + 1024
        peak, listing = self.peak_and_output("root", "--threads", 200, self.sparse("large", size))
        with subprocess.Popen(["cat", self.folder / "large"], stdout=subprocess.PIPE) as cat:
            pipe_peak, proof = self.peak_and_output("prove", "--index", 1 << 22, stdin=cat.stdout)
        if DEVICE == "cpu":
            self.assertLess(max(peak, pipe_peak), 256 * MIB)
        else:
            self.assertEqual(listing, self.output("root", "--device", "cpu", "large"))
        self.assertEqual(json.loads(proof)["leaves"], ["00" * 1023 + "01"])
        self.call("verify", "--root", listing[:64], "--file", "large", self.write("proof.json", proof))

    @measures_memory
    def test_extreme_leaf_sizes_and_lists_in_bounded_memory(self):
        self.sparse("large", 600 * MIB)
        self.sparse("small", 20 * MIB)
        self.write("lines", b"a\n\nbc\n" * (4 * MIB))
        for words in (["--leaf-size", 16 * MIB, "large"], ["--leaf-size", 1, "small"], ["--input", "lines", "lines"]):
            self.assertLess(self.peak_and_output("root", "--device", "cpu", "--threads", 200, *words)[0], 256 * MIB)

    @measures_memory
    def test_a_pipe_of_the_shortest_and_the_longest_rows_in_bounded_memory(self):
        short = b"a\n" * (3 * MIB)
        long = b"".join(b'"' + b"x" * (size * MIB - 64) + b'"\n' for size in [*range(10, 16), *[16] * 5])
        words = ["root", "--device", "cpu", "--scheme", "plain", "--no-header", "--input", "csv", "--types", "string"]
        for rows in (short + long, long + short):
            self.write("rows", rows)
            with subprocess.Popen(["cat", self.folder / "rows"], stdout=subprocess.PIPE) as cat:
                self.assertLess(self.peak_and_output(*words, stdin=cat.stdout)[0], 256 * MIB)

    def test_a_file_that_shrinks(self):
        for command in ("root", "hash"):
            path = self.folder / self.sparse("large", 1 << 38)
            with subprocess.Popen(
                self.command(command, path), stdout=subprocess.PIPE, stderr=subprocess.PIPE
            ) as process:
                deadline = time.time() + 30
                while time.time() < deadline and path.name not in Path(f"/proc/{process.pid}/maps").read_text():
                    time.sleep(0.001)
                os.truncate(path, 1000)
                output, error = process.communicate(timeout=60)
            self.assertEqual((process.returncode, output), (2, b""))
            self.assertIn(b"shrank", error)

    def test_progress_shows_only_on_a_terminal(self):
        def error_stream(reader, writer, name):
            with subprocess.Popen(
                self.command("root", name),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=writer,
                cwd=self.folder,
            ) as process:
                time.sleep(3 if DEVICE == "gpu" else 1)
                process.kill()
            os.write(writer, b"end")
            shown = os.read(reader, 10000)
            os.close(reader)
            os.close(writer)
            return shown.decode()

        self.sparse("large", 1 << 40)
        self.assertRegex(error_stream(*pty.openpty(), "large"), r"\[[#-]+\] \d+%  [\d.]+ [MG]B/s  \d+:\d\d left")
        self.assertRegex(error_stream(*pty.openpty(), "/dev/zero"), r"[\d.]+ [MG]B  [\d.]+ [MG]B/s")
        self.assertEqual(error_stream(*os.pipe(), "large"), "end")

    def test_hash_prints_the_ordinary_digests(self):
        for content in (b"", DATA[:1000], DATA[: 4 * MIB + 1]):
            self.write("data", content)
            expected = {
                "sha256": hashlib.sha256(content),
                "sha3-256": hashlib.sha3_256(content),
                "blake2s-256": hashlib.blake2s(content),
                "blake2b-256": hashlib.blake2b(content, digest_size=32),
            }
            for name, digest in expected.items():
                self.assertEqual(self.output("hash", "--hash", name, "data"), f"{digest.hexdigest()}  data\n")
            self.assertEqual(
                self.output("hash", "--hash", "shake128", "--length", 300001, input=content),
                hashlib.shake_128(content).hexdigest(300001) + "  -\n",
            )

    def test_hash_of_a_whole_file_is_the_hash_of_one_row(self):
        for size in (256 * 1024, 8 * MIB, len(DATA)):
            self.write("data", DATA[:size])
            self.assertEqual(self.output("hash", "data")[:64], self.output("hash", "--row-size", size, "data")[:64])
