"""The wheel, installed beside nothing but the dependencies that it declares."""

import os
import re
import shlex
import subprocess
import sys
import zipfile
from importlib.metadata import PathDistribution, distribution, packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
IMPORT = re.compile(r"^ *(?:from (\w+)[\w.]* import |import (\w+)[\w.]*(?: as \w+)?$)", re.MULTILINE)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Its distribution, installed in a folder of its own."""
    built, site = tmp_path_factory.mktemp("built"), tmp_path_factory.mktemp("site")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", built], cwd=ROOT, check=True)
    install = [sys.executable, "-m", "pip", "-q", "install", "--no-deps", "--no-compile", "--target", site]
    subprocess.run([*install, *built.glob("*.whl")], check=True)
    return PathDistribution(next(site.glob("*.dist-info")))


def requirements(package, *extras):
    for each in map(Requirement, package.requires or []):
        if not each.marker or any(each.marker.evaluate({"extra": extra}) for extra in ("", *extras)):
            yield each


def link_dependencies(package, folder):
    """Links to what a plain install would bring, from this environment: downloading torch again takes minutes."""
    waiting, seen = list(requirements(package)), set()
    while waiting:
        if (requirement := waiting.pop()) in seen:
            continue
        seen.add(requirement)
        installed = distribution(requirement.name)
        waiting += requirements(installed, *requirement.extras)
        names = {re.split("[/,]", line)[0] for line in installed.read_text("RECORD").splitlines()}
        for name in names - {"..", "__pycache__"}:
            if not (folder / name).is_symlink():
                (folder / name).symlink_to(installed.locate_file(name))


def test_it_trains_and_reads_with_only_its_dependencies(wheel, tiny_model, tmp_path):
    # dill, which datasets uses, tells a library from the user's own code by this name.
    (dependencies := tmp_path / "site-packages").mkdir()
    link_dependencies(wheel, dependencies)
    script = f"""
from importlib.util import find_spec
from pathlib import Path
from smallprint.cli import app
assert not find_spec("pytest") and not find_spec("playwright")
train = "train demo model_name_or_path={tiny_model("bert")} max_steps=1 report_to=none"
read = "read {ROOT}/docs/example-policy.html --html read.html"
for command in (train, "evaluate checkpoints/demo", read, "extension extension.zip"):
    app(command.split(), standalone_mode=False)
from finetune.plan import fsdp_command
Path("launch.txt").write_text(fsdp_command(2))
"""
    # -S leaves out this environment's own packages, and with them the checkout.
    path = os.pathsep.join(map(str, [wheel.locate_file(""), dependencies]))
    subprocess.run(
        [sys.executable, "-S", "-c", script], cwd=tmp_path, env=os.environ | {"PYTHONPATH": path}, check=True
    )
    assert "denial" in (tmp_path / "checkpoints/demo/report.html").read_text()
    assert "Grade C" in (tmp_path / "read.html").read_text()
    assert "manifest.json" in zipfile.ZipFile(tmp_path / "extension.zip").namelist()
    launch = shlex.split((tmp_path / "launch.txt").read_text())
    assert "fsdp_config" in (tmp_path / launch[launch.index("--config_file") + 1]).read_text()


def test_it_declares_every_library_that_it_imports(wheel):
    """Also those that only a rare option imports, and those that another dependency happens to bring."""
    sources = [file for file in wheel.files if file.suffix == ".py"]
    imported = {"".join(names) for file in sources for names in IMPORT.findall(file.read_text())}
    libraries = imported - sys.stdlib_module_names - {file.parts[0] for file in sources}
    declared = {canonicalize_name(each.name) for each in requirements(wheel, "audit", "cluster")}
    providers = packages_distributions()
    undeclared = {name for name in libraries if declared.isdisjoint(map(canonicalize_name, providers.get(name, [])))}
    assert "onnxruntime" in libraries and not undeclared


def test_its_metadata_gives_the_terms_of_the_model(wheel):
    card = "smallprint/read/shipped/README.md"
    assert "reader-model" in wheel.metadata["License-Expression"] and card in wheel.metadata.get_all("License-File")
    assert "## Terms" in wheel.read_text(f"licenses/{card}")
