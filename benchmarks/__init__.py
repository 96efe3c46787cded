"""Benchmarks, one module each. Run `python -m benchmarks [NAME...]` from the checkout.

With BRIEF=1 each is cut down to seconds. That shows that it runs, and measures nothing.
"""

import os
import sys
from pathlib import Path

# The tests' helpers, which drive the dashboard here too, import one another by their bare names.
sys.path.append(str(Path(__file__).parents[1] / "tests"))

BRIEF = bool(os.environ.get("BRIEF"))


def sized(full, brief):
    return brief if BRIEF else full


def some(cases, count: int = 1) -> list:
    return list(cases)[: sized(None, count)]


def studies(usual: int, brief: int = 1) -> int:
    return sized(int(os.environ.get("STUDIES", usual)), brief)
