"""What a consent banner's button does, by its label in English or German."""

import re
from typing import Literal

Action = Literal["accept", "refuse", "save", "settings"]

# A box is a consent banner only if it speaks of one of these.
TOPIC = (
    r"cookie|consent|track(ing|er)|personal (data|information)|privacy (setting|preference|choice)"
    r"|we value your privacy|einwillig|zustimmung|(persönliche\w*|ihre|deine) daten"
    r"|your data|personenbezogen|datenschutz.?einstellung|privatsph"
)
# The settings that such a banner opens may not repeat it.
SETTINGS_TOPIC = rf"{TOPIC}|privacy|datenschutz|advertis|werbung|marketing|analy|statisti"
_NECESSARY = r"necessary|essentials?|required|functional|technical|\w*(notwendig|essen[zt]iell|erforderlich|nötig)\w*"
_YES = (
    r"accept\w*|agree|allow|i consent|^consent$|(enable|select) all|ok|okay|got it|understand|yes|i m happy"
    r"|akzeptier\w+|zustimmen|stimme zu|einverstanden|annehmen|erlauben|zulassen|einwilligen|verstanden|ja"
    r"|alle (auswählen|aktivieren)"
)
_NO = (
    r"reject|decline|deny|refuse|disagree|disallow|disable all|opt out|no thank\w*|^no$|continue without"
    rf"|(do not|don t) ({_YES}|consent)|ablehnen|lehne\b.*\bab|verweigern|verbieten|widersprechen|nein"
    rf"|alle deaktivieren|nicht ({_YES})|stimme nicht zu|ohne (zu )?(zustimmung|einwilligung|akzeptieren|zuzustimmen)"
)
_SAVE = r"save|confirm|submit|apply|speichern|bestätigen|übernehmen"
_SELECTED = r"selected|selection|auswahl|ausgewählte\w*"
_SETTINGS = (
    r"settings?|preferences|options|manage|customi[sz]e|personali[sz]e|configure|choose|choices|purposes|adjust"
    r"|\w*einstellung\w*|anpassen|personalisieren|konfigurieren|verwalten|optionen|\w*wählen|individuell\w*|zwecke"
)
# Refusing by paying is no refusal that a visit can make, and the others lead away from the banner.
_NO_CHOICE = r"subscri\w+|pay|abo|abonn\w+|pur|how|why|wie"
_DOCUMENT = r"policy|\w*erklärung"


def action_of(label: str) -> Action | None:
    words = " ".join(re.findall(r"\w+", label.replace("\N{SOFT HYPHEN}", "").lower()))

    def has(pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})\b", words))

    if has(_NO_CHOICE) or (has(_DOCUMENT) and not has(_YES)):
        return None
    if has(_NO) and not has(_SETTINGS):
        return "refuse"
    # Alone, "Necessary cookies" is the heading of a section.
    if has(_NECESSARY) and has(rf"only|just|use|nur|{_YES}") and not has("non|all|alle|nicht"):
        return "refuse"
    if has(_YES) and not has(_NO) and is_for_all(label):
        return "accept"
    if has(_SAVE) or (has(_SELECTED) and has(_YES)):
        return "save"
    if has(_SETTINGS):
        return "settings"
    return "accept" if has(_YES) else None


def is_for_all(label: str) -> bool:
    return bool(re.search(r"\b(all|alle[nms]?|everything)\b", label, re.I))


def is_opt_out(label: str) -> bool:
    """Whether a switch refuses by being on."""
    return bool(re.search(r"do not (sell|share)|opt.?out|\bobject\b|widerspr", label, re.I))
