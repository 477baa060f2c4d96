"""merklize-mpi against merklize, with several ranks on this machine."""

import os
import random
import subprocess
import unittest

from support import DEVICE, MIB, MPI_ENVIRONMENT, MPI_PROGRAM, CommandTest, preloads


@unittest.skipUnless(os.path.exists(MPI_PROGRAM), "this build has no MPI")
class Ranks(CommandTest):
    def launch(self, *groups, options=()):
        """Each group is a number of ranks, and their command line."""
        words = []
        for count, *command in groups:
            words += [":", "-n", count, MPI_PROGRAM, *command] + ([] if "--device" in command else ["--device", DEVICE])
        return subprocess.run(
            ["mpirun", *options, *map(str, words[1:])],
            cwd=self.folder,
            env=MPI_ENVIRONMENT,
            check=False,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )

    def test_any_number_of_ranks_gives_the_same_root_and_proof(self):
        self.write("large", random.Random(3).randbytes(4_000_000))
        self.write("two", bytes(1500))
        self.write("empty", "")
        for ranks in (1, 2, 3, 5):
            for words in (
                ["root", "large"],
                ["root", "empty"],
                ["prove", "--index", "1", "two"],
                ["prove", "--index", "3906,0,2000,2001", "large"],
                ["prove", "--scheme", "plain", "--cap-height", 2, "--index", 77, "large"],
            ):
                done = self.launch([ranks, *words])
                self.assertEqual((done.returncode, done.stdout), (0, self.output(*words)), done.stderr)

    def test_ranks_that_see_different_files_of_one_size(self):
        for size, changed in ((100_000, 54_321), (MIB - 256, 700_001), (8 * MIB, 0), (8 * MIB, 8 * MIB - 1)):
            self.write("data", bytes(size))
            self.write("other", bytes(changed) + b"x" + bytes(size - changed - 1))
            done = self.launch([1, "root", "data"], [1, "root", "other"])
            self.assertEqual((done.returncode, done.stdout), (2, ""), done.stderr)
            self.assertIn("ranks 0 and 1 differ in the size or the contents", done.stderr)

    def test_ranks_that_differ_in_their_mask(self):
        words = ["root", "--scheme", "plain", self.write("data", bytes(9000)), "--mask"]
        self.assertEqual(self.launch([2, *words, "last:20"]).stdout, self.output(*words, "last:20"))
        self.assertIn("differ in the scheme", self.launch([1, *words, "last:20"], [1, *words, "first:20"]).stderr)

    def test_a_list_is_not_taken_for_bytes(self):
        self.write("list", "ab" * 32)
        for rules in (["--prehashed"], ["--scheme", "plain", "--sort-pairs"]):
            self.assertIn("--input", self.launch([2, "root", *rules, "list"]).stderr)
            words = ["root", *rules, "--input", "chunks", "list"]
            self.assertEqual(self.launch([2, *words]).stdout, self.output(*words))
        self.assertIn("only chunks", self.launch([2, "root", "--input", "hex", "list"]).stderr)

    @preloads
    def test_an_mpi_that_allows_no_threads(self):
        library = self.library_of(
            "#include <mpi.h>\n"
            "int MPI_Init_thread(int* argc, char*** argv, int wanted, int* given) {\n"
            "  return PMPI_Init_thread(argc, argv, MPI_THREAD_SINGLE, given);\n"
            "}\n",
            "mpicc",
        )
        self.write("data", "data")
        preload = ["-x", f"LD_PRELOAD={library}"]
        done = self.launch([2, "root", "--threads", 2, "data"], options=preload)
        self.assertEqual(done.returncode, 2)
        self.assertIn("needs MPI_THREAD_FUNNELED", done.stderr)
        done = self.launch([2, "root", "--threads", 1, "data"], options=preload)
        self.assertEqual(done.stdout, self.output("root", "data"))

    def test_a_rank_that_fails_ends_the_job_with_its_message(self):
        self.write("data", bytes(100_000))
        self.write("other", bytes(100_001))
        for last, status, message in [
            (["root", "missing"], 2, "rank 2: missing: No such file"),
            (["root", "other"], 2, "ranks 0 and 2 differ"),
            (["root", "--hash", "sha256", "data"], 2, "ranks 0 and 2 differ"),
            (["root", "--scheme", "openzeppelin", "data"], 2, "not in a stream or in shards"),
            (["root", "--device", "gpu:99", "data"], 3, "rank 2: "),
            (["root", "--nonsense", "data"], 2, "no option --nonsense"),
        ]:
            done = self.launch([2, "root", "data"], [1, *last])
            self.assertEqual((done.returncode, done.stdout), (status, ""), done.stderr)
            self.assertIn(message, done.stderr)
