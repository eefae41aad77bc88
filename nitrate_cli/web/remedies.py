"""A remedy that names a command's option is no use to someone who holds a phone."""

import re

from nitrate_cli.errors import Code, Problem

_OPTION = re.compile(r"--[a-z][a-z-]+")


def for_page(problem: Problem) -> Problem:
    if problem.code is Code.NEEDS_SETTING:
        return problem._replace(remedy=f"Give the {problem.field} under Settings first.")
    if "--line" in problem.remedy:
        return problem._replace(remedy="Find the entry under History, and correct it there.")
    return problem


def for_program(problem: Problem) -> Problem:
    if problem.code is Code.NEEDS_SETTING:
        return problem._replace(remedy=f'Add an entry whose event is "{problem.field}" first.')
    if problem.field in ("tank", "event", "note"):
        return problem._replace(remedy=_OPTION.sub(_as_field, problem.remedy))
    return problem


def _as_field(option: re.Match[str]) -> str:
    names = {"--new-columns": "?new_columns=true", "--new-tank": "?new_tank=true", "--tank": "tank"}
    return names.get(option[0], option[0])
