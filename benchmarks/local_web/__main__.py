"""Check the local web's files, and serve them until interrupted."""

import tempfile
import threading
from pathlib import Path

from benchmarks.local_web.definition import load_web, sites_in
from benchmarks.local_web.server import audit_options, serving
from finetune.console import user_facing

with user_facing():
    web = load_web()
    with serving(web) as server, tempfile.TemporaryDirectory() as folder:
        options = (f"'{option}'" if "*" in option else option for option in audit_options(server, Path(folder)))
        print("smallprint audit", *options, *sites_in(web), flush=True)
        threading.Event().wait()
