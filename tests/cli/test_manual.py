"""The manual's commands run, and its links lead somewhere, and its C and C++ are what the build compiles."""

import os
import re
import shutil
import subprocess

from support import MPI_ENVIRONMENT, MPI_PROGRAM, PROGRAM, PROJECT, CommandTest


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (PROJECT / page).read_text())


def pages():
    return [PROJECT / "README.md", PROJECT / "CHANGELOG.md", *sorted(PROJECT.glob("docs/*.md"))]


def unindented(text):
    return "\n" + re.sub(r"(?m)^ +", "", text)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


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

    def test_its_c_and_cpp_are_compiled(self):
        sources = [PROJECT / "tests/manual.cpp", *PROJECT.glob("examples/**/*.[ch]*")]
        compiled = "".join(unindented(source.read_text()) for source in sources)
        quoted = [block for page in pages() for block in blocks(page, "(?:c|cpp)")]
        self.assertTrue(quoted)
        for block in quoted:
            self.assertTrue(unindented(block) in compiled, block)

    def test_its_links_lead_somewhere(self):
        for page in pages():
            for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
                with self.subTest(page=page.name, name=name, anchor=anchor):
                    target = page.parent / name if name else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_it_shows_every_recipe_whole(self):
        self.assertEqual(len(recipes()), 8)
        for recipe in recipes():
            self.assertIn(recipe, blocks("docs/provers.md", "cpp"))
