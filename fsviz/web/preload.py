"""Imported once by the process that jobs fork from, so that each starts with its kernels loaded.

The Dockerfile runs it, to compile them when the image is built.
"""

import gc
import signal

import fsviz.web.jobs  # noqa: F401
from fsviz.web import compiling

signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C while compiling prints no traceback
compiling.for_ranking_classes()
if __name__ == "__main__":
    compiling.for_the_rest()

# Having freed a block this large, glibc keeps smaller ones for reuse. Otherwise each run of a job
# gets its arrays afresh from the system, a page at a time.
bytearray(16_000_000)
gc.freeze()  # or each job's collections would copy the pages that hold these modules
