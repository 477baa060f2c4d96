"""A refusal names its cause."""

import gzip
import io
import zipfile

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
