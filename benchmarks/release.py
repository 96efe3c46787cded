"""Whole default studies beside the first release, which git supplies, in the same run."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
RELEASE = "4df6190"
STUDIES = {"simulated_fat.csv": "class", "corn.csv": "Moisture"}
TIMING = """
import sys, time, warnings, fsviz
warnings.simplefilter("ignore")
data = fsviz.read(sys.argv[1], target=sys.argv[2])
fsviz.run_study(data, repeats=1, shuffles=1).findings()  # compiles
began = time.process_time()
fsviz.run_study(data, workers=1).findings()
print(time.process_time() - began)
"""


def started(source: Path, file: str, target: str) -> subprocess.Popen:
    command = [sys.executable, "-c", TIMING, ROOT / "sample_data" / file, target]
    environment = os.environ | {"PYTHONPATH": str(source), "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.Popen(command, cwd=source, env=environment, stdout=subprocess.PIPE)


def main() -> None:
    print(f"\nCPU time of a default study with its verdict, beside commit {RELEASE}")
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE, "fsviz"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        for file, target in STUDIES.items():
            both = [started(source, file, target) for source in (ROOT, Path(folder))]
            now, then = (float(process.communicate()[0]) for process in both)
            print(f"{file:20}{now:6.1f} s against {then:6.1f} s: {now / then:.2f}", flush=True)
