"""A refusal names its cause."""

import gzip
import io
import json
import re
import zipfile

from airdrop import OZ, TREE, WHO, dump
from support import ALICE, BOB, CommandTest, csv

VERIFY = ["verify", "--root", "00" * 32]


class Messages(CommandTest):
    def test_an_invisible_character_gets_its_code_point(self):
        for character in "\u200b\ufeff\u202f\u0430\x01":
            for words, text in [
                (csv(), f"{ALICE},1\n{character}{BOB},2"),
                (csv(), f"{ALICE},1\n{BOB},2{character}0"),
                (csv("bool"), f"true\ntrue{character}"),
                (["--input", "hex"], f"00\n{character}ab"),
            ]:
                with self.subTest(text):
                    self.fails(2, f"U+{ord(character):04X}", "root", *words, input=text.encode())
        self.fails(2, "U+200B", "root", *csv(), "--columns", "a,b", input=f"a,b\u200b\n{BOB},1".encode())
        self.fails(2, "U+200B", "root", *csv(), input=f'{ALICE},1\n"{BOB}"\u200b,1'.encode())

    def test_why_a_row_is_short(self):
        for words, text, cause in [
            (csv(), f"{ALICE} 100\n", "parted by spaces"),
            (csv(), f"address  amount\n{ALICE}  100\n", "parted by spaces"),
            (csv("string,uint256"), "alice smith 5\n", "parted by spaces"),
            (csv(), f"{ALICE}|100\n", "parted by bars"),
            (csv(), "| address | amount |\n", "parted by bars"),
            ([*csv(), "--columns", "address,amount"], "address amount\n", "parted by spaces"),
            (csv("address,uint256,uint256"), f"{ALICE},100\n", "a type too many"),
            (csv("address,uint256,uint256"), f"address,amount\n{ALICE},100\n", "a type too many"),
            (csv(), f"{ALICE}\n{BOB}\n", "a type too many"),
            (csv(), f"{ALICE},1\n{BOB}\n", "a cell is missing"),
            (csv(), f"Token airdrop\n{ALICE},1\n", "a title"),
            (csv(), f"Airdrop 2024\n{ALICE},1\n", "a title"),
        ]:
            with self.subTest(text):
                message = self.fails(2, cause, "root", *words, input=text.encode())
                self.assertEqual("a title" in message, cause == "a title")

    def test_a_file_of_another_kind(self):
        text = f"{ALICE},1\n"
        workbook = io.BytesIO()
        with zipfile.ZipFile(workbook, "w") as archive:
            archive.writestr("xl/workbook.xml", "<workbook/>")
        for content, kind in [
            (text.encode("utf-16"), "UTF-16"),
            (text.encode("utf-16-be"), "UTF-16"),
            (workbook.getvalue(), "xlsx"),
            (gzip.compress(text.encode()), "gzip"),
        ]:
            self.write("file", content)
            for words in (csv(), ["--input", "lines"], ["--input", "hex"], ["--check"], ["--key-file"]):
                with self.subTest([kind, words]):
                    self.fails(2, kind, "root", *words, "file")
            self.fails(1, kind, *VERIFY, "file")

    def test_an_empty_proof(self):
        for text in ("", "\n", "\ufeff \r\n"):
            self.fails(1, "it is empty", *VERIFY, input=text.encode())

    def test_a_fault_found_after_the_reading_names_the_input(self):
        wrong_dump = json.dumps({**dump(), "tree": [TREE[1], *TREE[1:]]})
        dumped = [*OZ, "--input", "json"]
        for content, words, cause in [
            (wrong_dump, ["root", *dumped], "the dump's .tree[0]"),
            (wrong_dump, ["root", *dumped, "--dump", "tree.json"], "the dump's .tree[0]"),
            (wrong_dump, ["prove", *dumped, "--index", 0], "the dump's .tree[0]"),
            (wrong_dump, ["prove", *dumped, "--find", WHO], "the dump's .tree[0]"),
            (wrong_dump, ["prove", *dumped, "--all"], "the dump's .tree[0]"),
            ("", ["root", *csv()], "the openzeppelin scheme needs"),
            ("abc", ["root", "--scheme", "winterfell", "--leaf-size", 1], "under winterfell"),
            (f"{ALICE},1", ["prove", *csv(), "--index", 1], "there is no leaf 1"),
            (f"{ALICE},1", ["prove", *csv(), "--find", BOB], "no row has"),
            ("", ["prove", "--all"], "there are no leaves"),
        ]:
            with self.subTest(words):
                self.fails(2, f"merklize: file: {cause}", *words, self.write("file", content))
                self.fails(2, f"merklize: standard input: {cause}", *words, input=content.encode())

    def test_a_malformed_proof_or_record_gets_one_line_of_its_file(self):
        self.write("data", "abc")
        for good, words, status in [
            (self.output("prove", "--index", 0, "data"), ["verify", "--root", self.root("data")], 1),
            (self.output("root", "--json", "data"), ["root", "--check", "-"], 2),
        ]:
            indented = json.dumps(json.loads(good), indent=2).replace("\n", "\n\n") + "\n"
            for layout in (good, indented):
                for fault in ("oops", "1" * 400, "1e999"):
                    bad = re.sub(r'("leaf_count"|"leaves"): ?1', r"\1: " + fault, layout)
                    for text in (layout * 2 + bad + layout, "\n\n" + bad):
                        line = text[: text.index(fault)].count("\n") + 1
                        for end in ("\n", "\r\n", "\r"):
                            done = self.call(*words, input=text.replace("\n", end).encode(), status=status)
                            self.assertEqual(re.findall(r"line (\d+)", done.stderr.decode()), [str(line)], done.stderr)

    def test_a_fault_in_json_gets_its_byte_in_the_line(self):
        words = ["root", "--scheme", "plain", "--input", "json", "--types", "uint8"]
        self.fails(2, "line 3: it is not JSON at byte 6 of the line", *words, input=b"[\r\n  1,\r\n  2, x]")
        self.fails(2, "line 2: it is not JSON at byte 4 of the line", *words, input=b"[\n  1,\n\n")

    def test_a_shape_that_no_tree_has_is_a_bad_option(self):
        self.write("data", "abcd")
        self.prove("--index", 0, "data")
        for words in [
            ["--scheme", "winterfell", "--shape", "3x8"],
            ["--scheme", "plonky3", "--shape", "8x4,3x4"],
            ["--scheme", "plonky3", "--shape", "0x4"],
            ["--scheme", "stwo", "--shape", "4x3"],
            ["--scheme", "stwo", "--lift", 1, "--shape", "8x4"],
            ["--scheme", "plain", "--shape", "4x4,2x4"],
            ["--scheme", "plain", "--cap-height", 3, "--leaves", 2],
        ]:
            for leaf in ([], ["--leaf", "00", "--index", 0]):
                with self.subTest(words):
                    self.fails(2, f"{words[-2]} fits no tree", *VERIFY, *words, *leaf, "proof.json")

    def test_an_array_of_proofs_or_records(self):
        self.write("data", "abc")
        for made, words, status in [(["prove", "--all"], VERIFY, 1), (["root", "--json"], ["root", "--check", "-"], 2)]:
            for indent in (None, 2):
                text = json.dumps([json.loads(self.output(*made, "data"))] * 3, indent=indent)
                self.fails(status, "it is a JSON array", *words, input=text.encode())

    def test_spaces_after_a_listed_name(self):
        line = self.output("root", self.write("data", "abc")).rstrip()
        for end, has_advice in (("  ", True), ("\t", True), ("2 ", False)):
            errors = self.call("root", "--check", "-", input=(line + end).encode(), status=1).stderr
            self.assertEqual(b"has spaces at an end" in errors, has_advice)

    def test_values_in_another_order(self):
        self.fails(2, "another order than --types", "root", *csv(), input=f"amount,address\n5,{ALICE}".encode())
        self.fails(2, "another order than --types", "root", *OZ, "--input", "json", input=f'[["5", "{BOB}"]]'.encode())
        self.assertNotIn("order", self.fails(2, "not a valid uint256", "root", *csv(), input=f"{ALICE},n/a".encode()))

    def test_a_number_in_quotes(self):
        quoted = dump()
        quoted["values"][0]["treeIndex"] = "6"
        self.fails(2, "with no quotes", "root", *OZ, "--input", "json", input=json.dumps(quoted).encode())
        proof = self.prove("--index", 0, self.write("data", "abc"))
        self.fails(1, "with no quotes", *VERIFY, input=json.dumps({**proof, "leaf_count": "1"}).encode())
        record = self.output("root", "--json", "data")
        for old, new, cause in [('"leaves":1', '"leaves":"1"', "no quotes"), (":1024", ":1024.0", "a whole number")]:
            self.fails(2, cause, "root", "--check", "-", input=record.replace(old, new).encode())

    def test_a_string_with_stray_spaces_is_kept_with_a_warning(self):
        stray = self.call("root", *csv("uint8,string"), input=b"1,a b\n 2, Ann\n3,Bob ")
        self.assertRegex(stray.stderr.decode(), r"^merklize: warning: line 2, column 2 is the first string .*\n$")
        meant = self.call("root", *csv("uint8,string"), input=b'1,a b\n 2," Ann"\n3,"Bob "')
        self.assertEqual((meant.stdout, meant.stderr), (stray.stdout, b""))
        self.assertNotEqual(self.call("root", *csv("uint8,string"), input=b"1,a b\n2,Ann\n3,Bob").stdout, stray.stdout)
