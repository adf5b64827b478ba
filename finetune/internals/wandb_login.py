"""Whether the user is logged in to Weights & Biases."""

from typing import Any


def has_wandb_key(settings: Any) -> bool:
    """`wandb.login` would tell too, but it rewrites the user's settings."""
    from wandb.sdk.lib.wbauth import read_netrc_auth

    return bool(settings.api_key or settings.identity_token_file or read_netrc_auth(host=settings.base_url))
