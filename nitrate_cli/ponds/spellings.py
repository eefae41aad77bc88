"""Ponds are farmed the world over, and headed in haste. A header is put into words that we know."""

import re
from difflib import get_close_matches
from functools import lru_cache

from nitrate_cli.logbook.quantities import parameters_mentioned
from nitrate_cli.logbook.spellings import in_english
from nitrate_cli.tables.cells import words_of

_ELSEWHERE = {
    "oxygen": r"\b(?:o(?:ks|x|ss)[iyí]g[eêé]n(?:i?[ou]m?)?|oksijen|oxy|[oô] ?xy|oxi|tlen|syre|ilt"
    r"|happi|kysl[ií]k|kisik)\b|\bdo(?=mg|ppm)|кислород|кисень|οξυγ[όο]νο|溶解氧|溶氧|酸素|산소"
    r"|ออกซิเจน|أكسجين|ऑक्सीजन|অক্সিজেন",
    "temperature": r"\b(?:suhu|nhiệt độ|s[ıi]cakl[ıi]k|teplota)\b|температура|θερμοκρασ[ίι]α"
    r"|水[温溫]|^温度|수온|อุณหภูมิ(?!อากาศ)",
    "dissolved": r"\bh[oò][aà] tan\b",  # which is no TAN
    "air": r"\b(?:udara|không khí|hava|vzduchu)\b|воздуха",
    "free": r"\b(?:bebas|serbest|tự do)\b|свободный|非离子|游离|分子",
}
_OFTEN_MISSPELT = ("oxygen", "ammonia", "nitrite", "nitrate")
_ALIKE = 0.82


@lru_cache(maxsize=1024)
def respelt(header: str) -> str:
    text = in_english(header).replace("_", " ")
    for word, others in _ELSEWHERE.items():
        text = re.sub(f"(?i){others}", f" {word} ", text)
    if parameters_mentioned(text):
        return text
    for word in words_of(text):
        for meant in get_close_matches(word, _OFTEN_MISSPELT, 1, _ALIKE):
            text = re.sub(f"(?i){word}", meant, text)
    return text
