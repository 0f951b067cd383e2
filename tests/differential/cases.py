"""Cases, and the files that hold them: `=== SITE NAME`, a bash script, `---`, and what it prints."""

import difflib
import re
from dataclasses import dataclass
from pathlib import Path

JOB_ID = re.compile(r"(?<!\d)70\d{5}(?!\d)")
TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d")


@dataclass(frozen=True)
class Case:
    """A script for one machine, with what real Slurm printed for it."""

    site: str
    name: str
    script: str
    output: str = ""

    def text(self) -> str:
        return f"=== {self.site} {self.name}\n{self.script}---\n{self.output}\n"

    def difference(self, printed: str, by: str = "twin") -> str:
        lines = difflib.unified_diff(self.output.splitlines(), printed.splitlines(), "Slurm", by, lineterm="")
        return "\n".join(lines)


def normalise(output: str) -> str:
    """Numbers the jobs from 9000001 as they appear, hides times, and drops empty lines at both ends."""
    ids = list(dict.fromkeys(JOB_ID.findall(output)))
    output = JOB_ID.sub(lambda found: str(9000001 + ids.index(found[0])), output)
    output = TIME.sub("YYYY-MM-DDThh:mm:ss", output).strip("\n")
    return output + "\n" if output else ""


def read_cases(path: Path) -> list[Case]:
    cases = []
    for block in re.split(r"(?m)^=== ", path.read_text())[1:]:
        title, _, rest = block.partition("\n")
        site, _, name = title.partition(" ")
        parts = re.split(r"(?m)^---\n", rest, maxsplit=1)
        if len(parts) != 2:
            raise SystemExit(f"{path}: the case '{title}' has no line '---' after its script")
        cases.append(Case(site, name, parts[0], normalise(parts[1])))
    return cases
