"""The keys of TRL's, transformers' and PEFT's configuration classes that a recipe does not take as they are.

None is ignored. A test checks that `Recipe` and library_keys.yaml cover every field of those classes, which are too
slow to import just to check a recipe.
"""

from pathlib import Path
from typing import Any

from data_prep.errors import InputError
from data_prep.files import read_yaml

_TABLES = read_yaml(Path(__file__).with_suffix(".yaml"))
RENAMED: dict[str, str] = _TABLES["renamed"]
# By key: the value that it may be set to, if there is one, and why no other.
FIXED: dict[str, tuple[Any, str]] = {
    key: (value, group["reason"])
    for group in _TABLES["fixed"]
    for key, value in (group["only"] | dict.fromkeys(group["never"])).items()
}
PRECISION_FLAGS = {"bf16": "bfloat16", "fp16": "float16"}


def in_recipe_keys(written: dict[str, Any], origin: object, earlier_dtype: str = "auto") -> dict[str, Any]:
    """These settings without the keys that change nothing, and with `bf16` or `fp16` as a `dtype`.

    For overrides, `earlier_dtype` is that of the recipe's file.
    """
    for key, value in written.items():
        if key in RENAMED:
            raise InputError(f"{origin}: unknown key {key!r}; did you mean {RENAMED[key]!r}?")
        if key in FIXED and value is not None and _as_text(value) != _as_text(FIXED[key][0]):
            # Where no value is allowed, it is not echoed: that of hub_token is a secret.
            setting = key if FIXED[key][0] is None else f"{key}={value}"
            raise InputError(f"{origin}: {setting} is not supported: {FIXED[key][1]}")
    kept = {key: value for key, value in written.items() if key not in FIXED and key not in PRECISION_FLAGS}
    flags = {key: _as_text(written[key]) for key in PRECISION_FLAGS if written.get(key) is not None}
    if stray := [key for key, value in flags.items() if value not in ("true", "false")]:
        raise InputError(f"{origin}: {stray[0]} is true or false")
    wanted = {PRECISION_FLAGS[key] for key, value in flags.items() if value == "true"}
    if wanted and len(wanted | {str(kept.get("dtype", "auto"))} - {"auto"}) > 1:
        raise InputError(f"{origin}: bf16, fp16 and dtype disagree: set only dtype")
    if wanted:
        return kept | {"dtype": wanted.pop()}
    if not flags:
        return kept
    switched_off = {PRECISION_FLAGS[key] for key in flags}
    dtype = kept.get("dtype", "auto" if earlier_dtype in switched_off else earlier_dtype)
    # `auto` might choose bf16.
    return kept | {"dtype": "float32" if dtype == "auto" and "bfloat16" in switched_off else dtype}


def _as_text(value: Any) -> str:
    """An override is text, where a file has numbers and truth values."""
    return str(value).lower().removesuffix(".0")
