"""The manual's commands run, and its C++ is what the build compiles."""

import os
import re
import shutil
import subprocess
import textwrap

from support import MPI_ENVIRONMENT, MPI_PROGRAM, PROGRAM, PROJECT, CommandTest


def blocks(page, language):
    found = re.findall(rf"(?ms)^```{language}\n(.*?)^```", (PROJECT / page).read_text())
    assert found, f"{page} has no {language}"
    return found


def recipes():
    paths = (path for path in (PROJECT / "examples/recipes").glob("*.hpp") if path.stem != "common")
    return [re.search(r"(?s)namespace recipes \{\n\n(.*\n)\n\}  // namespace", path.read_text())[1] for path in paths]


class Manual(CommandTest):
    def test_each_page_runs_from_top_to_bottom(self):
        programs = os.path.dirname(PROGRAM)
        os.symlink(programs, self.folder / "build")
        shutil.copy(PROJECT / "README.md", self.folder)
        left_out = ("scripts/",) if os.path.exists(MPI_PROGRAM) else ("scripts/", "mpirun")
        for page in ("README.md", "docs/command-line.md", "docs/lists.md"):
            script = "".join(block for block in blocks(page, "sh") if not block.startswith(left_out))
            done = subprocess.run(
                ["bash", "-euo", "pipefail", "-c", script],
                cwd=self.folder,
                env={**MPI_ENVIRONMENT, "PATH": f"{programs}:{os.environ['PATH']}"},
                check=False,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=120,
            )
            self.assertEqual(done.returncode, 0, f"{page}: {done.stderr}")
            self.assertIn("valid: ", done.stdout)

    def test_its_cpp_is_compiled(self):
        self.assertIn(*blocks("README.md", "cpp"), (PROJECT / "examples/commit.cu").read_text())
        compiled = (PROJECT / "tests/manual.cpp").read_text()
        for block in blocks("docs/library.md", "cpp") + blocks("docs/provers.md", "cpp"):
            if block not in recipes():
                self.assertTrue(any(textwrap.indent(block, " " * by) in compiled for by in (2, 4)), block)

    def test_it_shows_every_recipe_whole(self):
        self.assertEqual(len(recipes()), 8)
        for recipe in recipes():
            self.assertIn(recipe, blocks("docs/provers.md", "cpp"))
