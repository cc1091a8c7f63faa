"""Time the commands that a new user runs first, each in a fresh process.

python benchmarks/startup.py
"""

import subprocess
import sys
import tempfile
import time
from statistics import median


def seconds(*arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return time.perf_counter() - start


def main():
    with tempfile.TemporaryDirectory() as folder:
        commands = {
            "python, doing nothing": (["-c", "pass"], 9),
            "votewise --help": (["-m", "votewise", "--help"], 9),
            "votewise demo": (["-m", "votewise", "demo", "--out", folder], 1),
        }
        for name, (arguments, repeats) in commands.items():
            print(f"{name:24}{median(seconds(*arguments) for _ in range(repeats)):6.2f} s")


if __name__ == "__main__":
    main()
