"""Malformed input is refused in at most four times its size in memory."""

import resource

from support import MIB, CommandTest, csv, limit, measures_memory

SIZE = 12 * MIB
# What the program needs whatever it reads, with room for the leaves that it holds before it looks ahead.
FIXED_BYTES = 16 * MIB
LIST_BYTES = 128 * MIB


def filled(start, filler, end, size=SIZE):
    return start + filler * (size // len(filler)) + end


@measures_memory
class Hostile(CommandTest):
    def refuses(self, status, content, *words, spare=FIXED_BYTES):
        capped = {"preexec_fn": limit(resource.RLIMIT_DATA, 4 * len(content) + spare)}
        self.write("file", content)
        with self.subTest([content[:40], words]):
            for name, options in (("file", {}), ("-", {"input": content})):
                errors = self.call(*words, name, status=status, **capped, **options).stderr
                self.assertLess(len(errors), 20_000)

    def test_proofs(self):
        for parts in [
            (b"{", b"\n", b"x"),
            (b'{"', b"k", b'": 1}'),
            (b'{"leaves": ["', b"00", b'" x'),
            (b'{"leaves": [', b'"00",', b"x", 5_000_000),
            (b'{"leaves": ["', b"00", b'\\n" x'),
            (b"", b"{\n", b""),
            (b'{"indices": [', b"0,", b"x"),
            (b'{"leaf_count": 0.', b"0", b"x"),
            (b'{"siblings": [', b'"00",', b"x"),
            (b'{"proof_flags": [', b"true,\n", b"x"),
        ]:
            self.refuses(1, filled(*parts), "verify", "--root", "00" * 32)

    def test_lists_of_roots(self):
        for parts in [
            (b"{", b"\n", b"x"),
            (b"{", b"\t", b"x"),
            (b'{"rules": {"hash": [', b"1,", b"1]}}"),
            (b'{"rules": [', b"{},\n", b"x"),
            (b'{"name": "', b"n", b'" x'),
            (b'{"root": "', b"00", b'"}'),
            (b"00" * 32 + b"  ", b"\1", b""),
            (b"00" * 32 + b"  missing\n", b"x\n", b""),
        ]:
            self.refuses(2, filled(*parts), "root", "--device", "cpu", "--check")

    def test_one_long_row(self):
        for filler in (b"a", b"a "):
            self.refuses(
                2, filled(b"", filler, b",x\n"), "root", "--device", "cpu", *csv("string,uint256"), spare=32 * MIB
            )

    def test_lists_of_leaves_with_a_fault_at_the_end(self):
        for filler, reading in [
            (b"1\n", csv("uint256")),
            (b"1\n", [*csv("uint256"), "--dump", "tree.json"]),
            (b"0x\n", ["--scheme", "plain", "--sort-leaves", "--input", "hex"]),
            (b"\n" * 999 + b"a\n", ["--scheme", "plain", "--sort-leaves", "--input", "lines"]),
        ]:
            self.refuses(2, filled(b"", filler, b"\xff"), "root", "--device", "cpu", *reading, spare=LIST_BYTES)

    def test_json_lists(self):
        words = ["root", "--device", "cpu", "--scheme", "openzeppelin", "--input", "json", "--types", "string"]
        for parts in [(b"[", b"\n", b"x"), (b"[", b'"",', b"x"), (b'["\\n', b"a", b'" x'), (b"", b"[", b"")]:
            self.refuses(2, filled(*parts), *words, spare=LIST_BYTES)

    def test_a_streamed_file_of_short_rows_is_checked_ahead_and_loses_none(self):
        rows = b"amount\n" + b"".join(b"%d\n" % (number % 10) for number in range(2_500_000))
        words = ["--scheme", "plain", "--input", "csv", "--types", "uint8"]
        done = self.call("root", *words, self.write("file", rows))
        self.assertEqual(done.stderr.count(b"as a header"), 1)
        self.assertEqual(done.stdout.decode()[:64], self.root(*words, input=rows))
        self.fails(2, "merklize: file: line 2500002, column 1: ", "root", *words, self.write("file", rows + b"256"))

    def test_a_pipe_of_short_rows_loses_none_where_the_look_ahead_ends(self):
        rows = b"a\n" * 2_000_000 + b"".join(b"%01023d\n" % number for number in range(140_000))
        words = ["--device", "cpu", "--input", "lines"]
        capped = limit(resource.RLIMIT_DATA, 256 * MIB)
        piped = self.call("root", "--threads", 2, *words, input=rows, preexec_fn=capped)
        self.assertEqual(piped.stdout.decode()[:64], self.root(*words, self.write("file", rows)))
        self.fails(2, "line 2140001, ", "root", *words, input=rows + b"\xff")

    def test_the_look_ahead_checks_the_rows_on_either_side_of_where_it_begins(self):
        # It begins once 32 MiB are held, which here is within a few rows of the 1,025th.
        words = ["root", "--scheme", "plain", "--sort-leaves", "--types", ",".join(["uint8"] * 1024)]
        words += ["--columns", ",".join("1" * 1024)]
        for row in range(1021, 1028):
            values = [1] * row + [256] + [1] * 9 + [257]
            lines = "\n".join(map(str, values)).encode()
            self.fails(2, f"line {row + 1}, ", *words, "--input", "csv", "--no-header", input=lines)
            self.fails(2, f"at .[{row}]: ", *words, "--input", "json", input=str(values).encode())

    def test_a_valid_list_of_short_rows_loses_none_by_the_look_ahead(self):
        rows = b"amount\n" + b"".join(b"%d\n" % (number % 1000) for number in range(1_200_000))
        words = ["--scheme", "plain", "--input", "csv", "--types", "uint256"]
        streamed = self.root(*words, input=rows)
        whole = ["--scheme", "plain", "--sort-leaves", *words[2:]]
        done = self.call("root", *whole, input=rows)
        self.assertEqual(done.stderr.count(b"as a header"), 1)
        leaves = b"".join(b"%064x\n" % (number % 1000) for number in range(1_200_000))
        self.assertEqual(self.root("--scheme", "plain", "--input", "hex", input=leaves), streamed)
        self.assertEqual(self.root(*whole[:3], "--input", "hex", input=leaves), done.stdout.decode()[:64])
