"""How long each example in docs/limits.md takes to be refused, under a cap of 2 GiB."""

import os
import re
import resource
import shlex
import subprocess
import sys
from pathlib import Path

from timing import duration, print_table

PAGE = Path(__file__).parents[1] / "docs" / "limits.md"


def refusal(example: str) -> tuple[float, str]:
    """The CPU time of the whole command, start-up included."""
    process = subprocess.Popen(
        [sys.executable, "-m", "analytic", *shlex.split(example)],
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31)),
    )
    _, status, used = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode in (2, 3), example
    return used.ru_utime + used.ru_stime, example


if __name__ == "__main__":
    examples = re.findall(r"\| `([^`]*)` \|$", PAGE.read_text(encoding="utf-8"), re.MULTILINE)
    slowest = sorted(map(refusal, examples), reverse=True)[:6]
    rows = ([f"`{example}`", duration(time)] for time, example in slowest)
    print_table([f"The slowest of {len(examples)} refusals", "Time"], rows)
