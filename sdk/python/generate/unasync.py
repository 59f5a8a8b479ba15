"""The sync client, as the async one with its awaits taken out."""

import re

REWRITES = {
    r"from asyncio import Lock": "from threading import Lock",
    r"from asyncio import sleep": "from time import sleep",
    r"\b(async|await) ": "",
    r"\bAsync(?=[A-Z])": "",
    r"for item in (.*):\n +yield item": r"yield from \1",
    r"\baclose\b": "close",
    r"\b__a(enter|exit)__\b": r"__\1__",
}


def unasync(source: str) -> str:
    for pattern, replacement in REWRITES.items():
        source = re.sub(pattern, replacement, source)
    return source
