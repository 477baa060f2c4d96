"""`root --check` of lists that other programs have touched, and `hash` as other programs check it."""

import json
import os
import pty
import shutil
import subprocess
import unittest

from support import CommandTest


class SavedLists(CommandTest):
    def setUp(self):
        super().setUp()
        self.names = [self.write("a", "1"), self.write("b c", "2")]

    def check(self, text, *options, status=0):
        return self.call("root", *options, "--check", self.write("list", text), status=status)

    def test_a_text_list_as_people_keep_it(self):
        lines = self.output("root", *self.names).splitlines(keepends=True)
        for text in (
            "".join("0x" + line for line in lines),
            "".join(line.replace("  ", "\t") for line in lines),
            "".join(line.replace("  ", " ") for line in lines),
            "".join(f"# a comment\n  #\n{line}" for line in lines),
            "".join("\ufeff" + line for line in lines),
        ):
            with self.subTest(text):
                self.assertEqual(self.check(text).stdout, b"a: OK\nb c: OK\n")

    def test_quiet_prints_only_failures(self):
        listing = self.output("root", *self.names)
        self.assertEqual(self.check(listing, "--quiet").stdout, b"")
        self.write("a", "changed")
        self.assertEqual(self.check(listing, "--quiet", status=1).stdout, b"a: FAILED\n")

    def test_indented_records(self):
        matrix = ["--matrix", self.write(os.fsdecode(b"\xff"), "12") + ":1"]
        lines = (self.output("root", "--json", *self.names) + self.output("root", "--json", *matrix)).splitlines()
        for indent in (2, "\t"):
            records = [json.dumps(json.loads(line), indent=indent, sort_keys=True) + "\n" for line in lines]
            self.assertEqual(self.check("# roots\n" + "".join(records)).stdout.count(b": OK\n"), 3)
            done = self.check(records[0][:-20] + "\n" + records[1] + "stray\n" + lines[0], status=2)
            self.assertEqual((done.stdout, len(done.stderr.splitlines())), (b"b c: OK\na: OK\n", 2))

    def test_a_repeated_key_is_malformed(self):
        record = self.output("root", "--json", "a")
        for before, repeat in [('"name"', '"name":"b c",'), ('"root"', '"root":"00",'), ('"hash"', '"hash":"sha256",')]:
            self.fails(
                2, f"{before} twice", "root", "--check", self.write("list", record.replace(before, repeat + before))
            )

    def test_a_damaged_record_names_the_key(self):
        record = json.loads(self.output("root", "--json", "a"))
        for key in record:
            for damaged in ({**record, key: 1.5}, {other: record[other] for other in record if other != key}):
                message = self.fails(2, "is malformed", "root", "--check", self.write("list", json.dumps(damaged)))
                self.assertRegex(message, f'its "?{key}"? must be')

    def test_a_list_that_was_made_in_another_way(self):
        other_hash = self.output("root", "--hash", "sha256", *self.names)
        self.assertIn(b"must be those that made", self.check(other_hash, status=1).stderr)
        self.assertIn(
            b"must be those that made", self.check(self.output("root", "--hash=blake3-192", "a"), status=2).stderr
        )
        self.assertRegex(
            self.check(self.output("hash", *self.names), status=1).stderr,
            b"digests and not roots.*b3sum -c or sha256sum -c",
        )

    def test_one_changed_file_does_not_put_the_options_in_doubt(self):
        listing = self.output("root", *self.names)
        self.write("a", "changed")
        self.assertEqual(self.check(listing, status=1).stderr, b"merklize: 1 of 2 did not match\n")


class Digests(CommandTest):
    NAMES = ["plain", "tab\there", "\x1b[31m", "new\nline", "back\\slash", "carriage\rreturn", "é\x85"]

    def check_with(self, tool, function, names):
        listing = self.call("hash", "--hash", function, *(self.write(name, "x") for name in names)).stdout
        done = subprocess.run([tool, "-c"], cwd=self.folder, input=listing, capture_output=True, check=False)
        self.assertEqual((done.returncode, done.stderr, done.stdout.count(b": OK\n")), (0, b"", len(names)))

    def test_sha256sum_checks_every_line(self):
        self.check_with("sha256sum", "sha256", [*self.NAMES, os.fsdecode(b"\xff"), "last\r"])

    @unittest.skipUnless(shutil.which("b3sum"), "there is no b3sum")
    def test_b3sum_checks_every_line(self):
        self.check_with("b3sum", "blake3", self.NAMES)

    def test_a_terminal_gets_no_control_character(self):
        reader, writer = pty.openpty()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        self.call("hash", self.write("\x1b[31m", "x"), stdout=writer)
        self.assertIn(b"  \\x1b[31m", os.read(reader, 1000))
