"""What each provider accepts. docs/endpoints.md gives the sources."""

from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class Provider:
    url: str | None = None
    # Only hosted services have one. It is never sent to any address but `url`.
    key_variable: str | None = None
    logprobs: bool = False
    top_logprobs: int = 20
    constrains: bool = True
    # Constrains a reply to a bare YES or NO. Without it, the word is asked for inside JSON.
    word_constraint: dict[str, Any] | None = None
    takes_seed: bool = True
    takes_temperature_with_top_p: bool = True
    token_limit: str = "max_tokens"
    batch_format: Literal["openai", "gemini"] | None = "openai"
    extra_body: dict[str, Any] = field(default_factory=dict)

    @property
    def is_hosted(self) -> bool:
        return self.key_variable is not None


_NO_THINKING = {"chat_template_kwargs": {"enable_thinking": False}}

PROVIDERS = {
    # These two apply further samplers by default, which would weaken the effect of temperature and top-p.
    "llama.cpp": Provider(
        "http://127.0.0.1:8080/v1",
        logprobs=True,
        word_constraint={"grammar": 'root ::= "YES" | "NO"'},
        extra_body={"top_k": 0, "min_p": 0, "repeat_penalty": 1, **_NO_THINKING},
    ),
    "vllm": Provider(
        "http://127.0.0.1:8000/v1",
        logprobs=True,
        word_constraint={"structured_outputs": {"choice": ["YES", "NO"]}},
        extra_body={"top_k": -1, "min_p": 0, "repetition_penalty": 1, **_NO_THINKING},
    ),
    "ollama": Provider("http://127.0.0.1:11434/v1", logprobs=True, extra_body={"reasoning_effort": "none"}),
    "openai": Provider("https://api.openai.com/v1", "OPENAI_API_KEY", token_limit="max_completion_tokens"),
    # xAI takes OpenAI's batch files, but gives their results in a format of its own.
    "grok": Provider("https://api.x.ai/v1", "XAI_API_KEY", top_logprobs=8, batch_format=None),
    "gemini": Provider(
        "https://generativelanguage.googleapis.com/v1beta/openai",
        "GEMINI_API_KEY",
        takes_seed=False,
        batch_format="gemini",
    ),
    "claude": Provider(
        "https://api.anthropic.com/v1",
        "ANTHROPIC_API_KEY",
        constrains=False,
        takes_seed=False,
        takes_temperature_with_top_p=False,
        batch_format=None,
    ),
    "other": Provider(),
}
