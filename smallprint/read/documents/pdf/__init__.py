"""The text of a PDF, read in a process of its own, since nothing bounds what PDFium unpacks or survives its crash."""

import json
import os
import subprocess
import sys

from data_prep.errors import InputError
from smallprint.read.documents.document import Block, Content, NotAPolicy, TooLarge

MAX_PAGES = 300
MAX_MEMORY_MIB = 300
MAX_CPU_SECONDS = 20
# How the process exits past each of the last two.
OUT_OF_MEMORY, OUT_OF_TIME = 71, 72
DAMAGED = "this PDF is damaged or cut off"

_ERRORS = {error.__name__: error for error in (InputError, NotAPolicy, TooLarge)}


def pdf_content(content: bytes) -> Content:
    # It imports from where this process does, and with -P from nowhere else.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    command = [sys.executable, "-P", "-m", f"{__name__}.worker"]
    worker = subprocess.run(command, input=content, capture_output=True, env=environment, check=False)
    if worker.returncode == OUT_OF_MEMORY:
        raise TooLarge(f"this PDF unpacks to more than the limit of {MAX_MEMORY_MIB} MiB")
    if worker.returncode == OUT_OF_TIME:
        raise TooLarge(f"this PDF takes more than the limit of {MAX_CPU_SECONDS} seconds to read")
    if worker.returncode == 1:  # Python's own status, so the fault is not the file's
        raise RuntimeError(f"the PDF reader failed:\n{worker.stderr.decode(errors='replace')}")
    if worker.returncode:
        raise InputError(DAMAGED)
    answer = json.loads(worker.stdout)
    if "error" in answer:
        raise _ERRORS[answer["error"]](answer["message"])
    return Content([Block(**block) for block in answer["blocks"]], notes=answer["notes"])
