"""A model's chat template, fixed so that training, scoring and any server render the same prompt on any day."""

import json
from datetime import date, timedelta
from typing import Any, NamedTuple

from jinja2 import TemplateError

from data_prep.errors import InputError

# What a template is told that today is. It is the day that Llama's templates fall back on.
FIXED_DAY = date(2024, 7, 26)
_DATE_DIRECTIVES = [f"%{letter}" for letter in "aAbBdHIjmMpSyY"]
_ON_FIXED_DAY = "".join(f' | replace("{each}", fixed_day["{each}"])' for each in _DATE_DIRECTIVES)
_SETTINGS = {
    "enable_thinking": "{% set enable_thinking = false %}\n",
    "date_string": '{% set date_string = "26 Jul 2024" %}\n',
    "strftime_now": "{% macro strftime_now(format) %}{{ format" + _ON_FIXED_DAY + " }}{% endmacro %}\n",
}
_MARK = "{# Fixed by smallprint to give the prompt that this model was trained with. #}\n"
_MESSAGE, _REPLY = "@@message@@", "@@reply@@"


class TurnFrame(NamedTuple):
    """A turn is `opening + message + closing + lead_in + reply + end_of_turn`, and a model writes from `lead_in`."""

    opening: str
    closing: str
    lead_in: str
    end_of_turn: str


def fix_template(tokenizer: Any, trained_prompt: str | None = None) -> TurnFrame:
    """Give `tokenizer` the template that it is saved with: no thinking, no clock, and the answer comes next.

    `trained_prompt` keeps a model that was trained with the real date to the day that it was told.
    """
    template = tokenizer.get_chat_template() if tokenizer.chat_template else _plain_template(tokenizer)
    if not template.startswith(_MARK):
        settings = _settings(tokenizer, template, trained_prompt)
        frame = _frame(tokenizer, settings + template)
        # A space belongs to the answer's first token. Anything else, such as gpt-oss's channel, is never learnt.
        ending = "\n</think>\n\n" if frame.closing.rstrip().endswith("<think>") else frame.lead_in.rstrip(" ")
        if settings or ending:
            ending = f'{{{{ {_literal(ending)} if add_generation_prompt else "" }}}}' if ending else ""
            template = _MARK + settings + template.removesuffix("\n") + ending
    tokenizer.chat_template = template
    return _frame(tokenizer, template)


def _plain_template(tokenizer: Any) -> str:
    """For a model that has none. A server would otherwise use one of its own."""
    has_bos = tokenizer("Text.").input_ids[0] == tokenizer.bos_token_id
    return (
        f"{{{{ {_literal(tokenizer.bos_token if has_bos else '')} }}}}"
        '{% for message in messages %}{% if message.role == "assistant" %}'
        f'{{{{ " " + message.content + {_literal(tokenizer.eos_token or "")} }}}}'
        '{% else %}{{ message.content + "\\nAnswer:" }}{% endif %}{% endfor %}'
    )


def _settings(tokenizer: Any, template: str, trained_prompt: str | None) -> str:
    """Lines that set those of its variables that the template uses."""
    settings = "".join(line for name, line in _SETTINGS.items() if name in template)
    if "strftime_now" not in template:
        return settings
    day = _day_in(trained_prompt, tokenizer, settings + template) if trained_prompt else FIXED_DAY
    return f"{{% set fixed_day = {json.dumps(_by_directive(day))} %}}\n{settings}"


def _day_in(trained_prompt: str, tokenizer: Any, template: str) -> date:
    """Version 0.2 let a template read the clock, and stored only the prompt that came of it."""
    # From tomorrow, which it may be where the model was trained.
    past = (date.today() - timedelta(days) for days in range(-1, (date.today() - FIXED_DAY).days))
    for day in (FIXED_DAY, *past):
        if trained_prompt.startswith(_frame(tokenizer, template, fixed_day=_by_directive(day)).opening):
            return day
    return FIXED_DAY


def _by_directive(day: date) -> dict[str, str]:
    return {directive: day.strftime(directive) for directive in _DATE_DIRECTIVES}


def _frame(tokenizer: Any, template: str, **variables: Any) -> TurnFrame:
    # No system message: some templates reject or drop one.
    chat = [{"role": "user", "content": _MESSAGE}, {"role": "assistant", "content": _REPLY}]
    options = {"chat_template": template, "tokenize": False, **variables}
    try:
        asked = tokenizer.apply_chat_template(chat[:1], add_generation_prompt=True, **options)
        answered = tokenizer.apply_chat_template(chat, **options)
    except TemplateError as error:
        raise InputError(f"{tokenizer.name_or_path}: its chat template failed: {error}") from None
    if asked.count(_MESSAGE) != 1 or answered.count(_REPLY) != 1:
        raise InputError("this model's chat template leaves out the user's message or the answer")
    opening, closing = asked.split(_MESSAGE)
    before_reply, end_of_turn = answered.split(_REPLY)
    lead_in = before_reply.removeprefix(asked) if before_reply.startswith(asked) else ""
    return TurnFrame(opening, closing, lead_in, end_of_turn.rstrip())


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
