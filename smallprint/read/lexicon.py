"""The words by which policies name each type of data."""

import re

_INFORMATION = r"(?:information|data|details|records)"
_TERMS = {
    "contact": rf"""
        (?<!domain[ ])(?<!user[ ])(?<!screen[ ])(?<!brand[ ])(?<!host[ ])(?<!file[ ])names?(?![ ]of\b)
        | e-?mail[ ]address(?:es)? | your[ ]e-?mail | (?:tele)?phone[ ]numbers? | mobile[ ]numbers?
        | (?:postal|mailing|home|street|shipping|billing|delivery|physical|your)[ ]address(?:es)?
        | contact[ ]{_INFORMATION} | (?:mailing|e-?mail|customer|subscriber)[ ]lists?""",
    "financial": rf"""
        (?:credit|debit|payment|bank)[ ]cards? | card[ ](?:numbers?|{_INFORMATION}) | bank[ ]accounts?
        | (?:financial|payment|billing|bank(?:ing)?)[ ]{_INFORMATION} | credit[ ](?:scores?|history|reports?)""",
    "location": r"""
        (?<!other[ ])(?<!store[ ])(?:geo-?)?locations? | gps | whereabouts | where[ ]you[ ](?:are|live|have[ ]been|go)
        | latitude | geographic(?:al)?[ ](?:area|region|position|data|information)
        | (?:city|town|country|region)(?:,|[ ]and|[ ]or)[ ](?:city|country|region|state)(?![ ]laws?)
        | (?:city|town|region|country)[ ](?:that[ ]|in[ ]which[ ]|from[ ]which[ ])?you[ ](?:are|browse|connect)""",
    "health": rf"""
        (?:health|medical|fitness|biometric|genetic)(?:-related)?[ ](?:{_INFORMATION}|conditions?|history|status)
        | your[ ]health | prescriptions? | medications? | diagnos[ie]s | symptoms | heart[ ]rate | allerg(?:y|ies)
        | (?:health|medical)(?=,|[ ](?:or|and)[ ]\w+[ ]{_INFORMATION})""",
    "demographic": r"""
        demographics? | gender | (?<!of[ ])(?<!the[ ])age(?![ ]of\b)
        | (?:date|year)[ ]of[ ]birth | birth[ ]?(?:date|day|year)
        | ethnicity | marital[ ]status | occupation | income | education(?:al)?[ ]level""",
    "personal_identifier": r"""
        social[ ]security | ssn | driv(?:er['\u2019]?s|ing)[ ]licen[cs]e | passport
        | (?:tax|national|government)(?:-issued)?[ ]id\w*
        | identity[ ](?:documents?|cards?|numbers?)""",
    "online_activities": r"""
        (?:browsing|search|viewing|reading|listening|watch)[ ]
          (?:history|activit(?:y|ies)|behaviou?r|habits|data|terms|queries)
        | online[ ](?:activit(?:y|ies)|behaviou?r) | click-?stream | clicks | usage[ ](?:data|information|patterns)
        | (?:pages?|sites?|websites?|links?|articles?|videos?|ads?)[ ](?:that[ ])?(?:you[ ]|they[ ])?(?:have[ ])?
          (?:visit|view|click|read|watch|open)(?:ed)?
        | what[ ]you[ ](?:read|view|click|watch|browse|search|do[ ]here)
        | how[ ](?:you|visitors|users)[ ](?:use|interact|navigate)
        | your[ ](?:activity|searches|browsing|visits) | (?:internet|network)[ ]activity | page[ ]?views?
        | pages[ ](?:consulted|requested|you[ ]look[ ]at) | what[ ]you[ ]do[ ]on | referr(?:ing[ ]\w+|ers?)
        | mouse[ ]movements? | session[ ](?:replays?|recordings?)""",
    "cookies": r"""
        cookies? | (?:web[ ])?beacons? | pixels? | clear[ ]gifs? | trackers? | web[ ]bugs?
        | tracking[ ](?:technolog(?:y|ies)|scripts?|tools?|codes?|tags?)""",
    "ip_and_device_ids": r"""
        ip(?:[)"”]{1,2})?[ ]address(?:es)? | internet[ ]protocol | mac[ ]address(?:es)? | idfa | imei | udid
        | (?:device|advertising|unique|online)[ ](?:identifiers?|ids?)""",
    "computer_information": r"""
        operating[ ]systems? | user[ -]agent | screen[ ](?:size|resolution) | size[ ]of[ ]your[ ]screen
        | (?:type|kind|make|model|version)[ ]of[ ](?:your[ ])?(?:web[ ])?(?:browser|device|computer|phone)
        | (?:which|what)[ ](?:browser|device) | browser[ ]and[ ](?:device|screen)
        | information[ ]about[ ]your[ ](?:device|browser|computer)
        | (?:browser|device)[ ](?:types?|versions?|models?|information|details|language|characteristics)""",
    "user_profile": rf"""
        user[ ]?names? | screen[ ]names? | passwords? | profile[ ](?:{_INFORMATION}|pictures?|photos?)
        | your[ ]profile""",
    "social_media": rf"""
        social[ ](?:media|network(?:ing)?)[ ](?:{_INFORMATION}|accounts?|profiles?) | friends?[ ]lists?""",
    "survey": r"""
        (?:survey|poll)[ ](?:responses|answers|data|information|results)
        | (?:answers|responses)[ ]to[ ](?:\w+[ ]){0,2}(?:surveys?|polls?|questionnaires?)""",
    "generic_personal": rf"""
        (?<!non-)(?<!non[ ])personal(?:ly)?[ -](?:identif\w+[ ])?{_INFORMATION} | (?<!non-)pii
        | your[ ](?:information|data|details) | (?:information|data|anything)[ ](?:about|that[ ]identifies)[ ]you
        | (?:information|data)[ ](?:about|concerning|relating[ ]to)
          [ ](?:our[ ]|the[ ])?(?:visitors|users|readers|people[ ]who[ ](?:visit|use))""",
}
_PATTERNS = {name: re.compile(rf"\b(?:{terms})\b", re.IGNORECASE | re.VERBOSE) for name, terms in _TERMS.items()}


def mentions(text: str) -> list[tuple[str, int, int]]:
    """Each type of data that the text names, with the start and end of its words."""
    return [(name, *match.span()) for name, pattern in _PATTERNS.items() for match in pattern.finditer(text)]


def types_in(text: str) -> list[str]:
    return [name for name, pattern in _PATTERNS.items() if pattern.search(text)]
