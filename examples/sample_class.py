"""Writes submissions.zip and roster.csv for a made-up class, as Moodle would give them.

The 25 hand-ins are for the `appraisal` arena, and have the shapes that real ones have.
docs/courses.md marks them.
"""

import csv
import io
import zipfile
from pathlib import Path

import nbformat

AGENT = '''from arena_appraisal import Appraiser


class Careful(Appraiser):
    """Trusts a seller as far as its last opinions were right."""

    def review(self, results):
        for opinion in results.opinions:
            old = self.trust[opinion.seller, opinion.era]
            accuracy = 1 / (1 + 10 * opinion.error**2)
            self.trust[opinion.seller, opinion.era] = old + {rate} * (accuracy - old)

    def choose_efforts(self, requests):
        return {effort}
'''
TEST = """from arena.testing import check_agent


def test_it_is_sound():
    check_agent("appraisal", "trust_agent.py")
"""
PDF = b"%PDF-1.4"


def agent(number):
    """Each number gives an agent that plays in its own way."""
    return AGENT.format(rate=round(0.1 + number / 40, 3), effort=round(1 + number / 5, 1))


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return stream.getvalue()


def notebook(*cells):
    return nbformat.writes(nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)]))


HAND_INS = {
    "Ann Lee": {"agent.py": agent(0)},
    "José Núñez": {"agent.py": agent(1), "report.pdf": PDF},
    "Seán O'Brien": {"homework.zip": zipped({"agent.py": agent(2)})},
    "王伟": {"作业.zip": zipped({"作业/trust.py": agent(3), "__MACOSX/作业/._trust.py": ""})},
    "Tom Hale, Jr": {"trust_agent.py": agent(4), "test_agent.py": TEST},
    "Priya Nair": {"agent (1).py": agent(5)},
    "Zoë Müller": {
        "homework.ipynb": notebook(
            "%pip install seaborn",
            agent(6),
            "from arena_tournaments import run\nrun('appraisal', [Careful]).standings",
        )
    },
    "Omar Haddad": {"final.zip": zipped({"README.md": "", "src/agent.py": agent(7)}), "a.pdf": PDF},
    "Lena Berg": {
        "agent.py": "from settings import EFFORT\n" + AGENT.format(rate=0.3, effort="EFFORT"),
        "settings (1).py": "EFFORT = 2.55\n",
    },
    "Kofi Mensah": {"agent.py": agent(9), "requirements.txt": "numpy>=2\n"},
    "Yuki Sato": {"agent.py": agent(10) + "\nif __name__ == '__main__':\n    input()\n"},
    "Ivan Petrov": {"Agent.py": agent(11).replace("\n", "\r\n").encode("utf-8-sig")},
    "Maya Cohen": {"agent.py.txt": agent(12)},
    "Luca Rossi": {"outer.zip": zipped({"inner.zip": zipped({"mine.py": agent(13)})})},
    "Nora Quinn": {"new.zip": zipped({"mine.py": agent(14), "old/mine.py": agent(0)})},
    "Sam Okafor": {"agent.py": agent(15)},
    # These three are not their authors' own work.
    "Dana Fox": {"my_own_work.py": agent(15)},
    "Eli Stone": {"agent.py": agent(1).replace("opinion ", "o ").replace("opinion.", "o.")},
    "Max Ried": {
        "agent.py": "import arena\n\nclass Mine(arena.agent_class('appraisal', 'curator')): ...\n"
    },
    # These six cannot play.
    "Ada Novak": {
        "agent.py": "import trustlib\n" + agent(19),
        "requirements.txt": "trustlib==1.0\n",
    },
    "Ben Adler": {"agent.py": "name = input('Your name? ')\n" + agent(20)},
    "Cleo Marsh": {"cautious.py": agent(21), "bold.py": agent(22)},
    "René Dubois": {"agent.py": ("AUTHOR = 'René'\n" + agent(23)).encode("cp1252")},
    "Finn Doyle": {"agent.py": agent(24).replace("opinion.error", "opinion.eror")},
    "Gus Lindt": {"report.pdf": PDF},
}
HANDED_IN_NOTHING = ["Hana Kim", "Igor Sokol"]

with zipfile.ZipFile("submissions.zip", "w", zipfile.ZIP_DEFLATED) as download:
    for number, (name, files) in enumerate(HAND_INS.items(), 123400):
        for path, content in files.items():
            download.writestr(f"{name}_{number}_assignsubmission_file_/{path}", content)
        if number % 5 == 0:
            folder = f"{name}_{number}_assignsubmission_onlinetext_"
            download.writestr(f"{folder}/onlinetext.html", "<p>Here is my agent.</p>")

with Path("roster.csv").open("w", encoding="utf-8-sig", newline="") as stream:
    writer = csv.writer(stream, delimiter=";")
    writer.writerow(["Full name", "ID number"])
    writer.writerows(
        [name, f"s{n}"] for n, name in enumerate([*HAND_INS, *HANDED_IN_NOTHING], 1001)
    )
