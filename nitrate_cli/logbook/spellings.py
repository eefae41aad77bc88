"""Ammonia, nitrite and nitrate in short, and in languages that have other roots for them."""

import re

from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.tables.headers import bare_name

# A name comes before any that is a part of it.
_ELSEWHERE = {
    "ammonia nitrogen": "氨氮",
    "ammonia": "amonyak аммиак аммоний аміак амоній αμμωνία αμμωνια アンモニア 암모니아 氨 "
    "แอมโมเนีย أمونيا अमोनिया অ্যামোনিয়া",
    "nitrite": "azotyny dusitany nitriitti нитриты нитрит нітрити нітрит νιτρώδη "
    "亚硝酸盐 亞硝酸鹽 亜硝酸塩 亚硝酸 亞硝酸 亜硝酸 아질산염 아질산 ไนไตรท์ نتريت",
    "nitrate": "azotany dusičnany dusicnany нитраты нитрат нітрати нітрат νιτρικά "
    "硝酸盐 硝酸鹽 硝酸塩 硝酸 질산염",
}
_IN_ENGLISH = {name: ours for ours, names in _ELSEWHERE.items() for name in names.split()}
_SHORT: dict[str, tuple[Parameter, ...]] = {
    **dict.fromkeys(["am", "amn", "amo", "amon", "nh"], (Parameter.AMMONIA,)),
    **dict.fromkeys(["ni", "nit", "nitr", "nt"], (Parameter.NITRITE, Parameter.NITRATE)),
}
_TRIMMINGS = ("ppm", "mg", "l", "level", "test")


def in_english(text: str) -> str:
    text = re.sub(r"\b(N[OH])[ _-](?=[234]\b)", r"\1", text)
    lowered = translated = text.lower()
    for name, ours in _IN_ENGLISH.items():
        translated = translated.replace(name, f" {ours} ")
    return text if translated == lowered else translated


def short_for(name: str) -> tuple[Parameter, ...]:
    """What a name may stand for, if it is no more than an abbreviation."""
    words = [word for word in bare_name(name).split() if word not in _TRIMMINGS]
    return () if name.startswith("#") else _SHORT.get(" ".join(words), ())
