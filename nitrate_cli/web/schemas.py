"""The HTTP API's bodies, as its schema gives them."""

from datetime import date
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag

from nitrate_cli.errors import Code
from nitrate_cli.tanks.status import State

MOST_ENTRIES, LONGEST_TEXT = 1000, 2000
Text = Annotated[str, Field(max_length=LONGEST_TEXT)]


class NewEntry(BaseModel):
    model_config = ConfigDict(extra="forbid")

    event: Text = Field(examples=["tank test", "water change", "ammonia"])
    value: Text = Field("", examples=["20", "30%"])
    tank: Text | None = Field(None, description="May be left out where there is only one.")
    date: Text | None = Field(None, description="Now, if left out.", examples=["yesterday"])
    note: Text | None = None
    file: Text | None = Field(None, description="Picks between tanks of one name.")


NewEntries = Annotated[
    Annotated[NewEntry, Tag("one")]
    | Annotated[list[NewEntry], Field(min_length=1, max_length=MOST_ENTRIES), Tag("many")],
    Discriminator(lambda body: "many" if isinstance(body, list) else "one"),
]


class Entry(BaseModel):
    id: str = Field(description="It holds for as long as the row stays as it is.")
    date: str
    tank: str = Field(description="Empty where the row holds for every tank.")
    event: str
    value: str
    note: str
    file: str
    problem: str | None = Field(description="Why the row cannot be read, if so.")


class Status(BaseModel):
    tank: str
    file: str
    state: State
    reasons: str | None
    message: str
    nitrate: float | None
    nitrate_low: float | None
    nitrate_high: float | None
    last_test: date | None
    next_test: date | None
    change_on: date | None
    change_percent: float | None
    change_litres: float | None
    change_cm: float | None
    dose_on: date | None
    dose_ppm: float | None


class Edited(BaseModel):
    entries: list[Entry] = Field(description="Those that were added, or removed.")
    status: Status | None = Field(description="The tank's, or the most urgent of several.")
    statuses: list[Status] = Field(description="Of every tank that the entries bear on.")
    notices: list[str]


class Problem(BaseModel):
    what: str
    remedy: str
    code: Code
    field: str | None
    line: int | None


class Refusal(BaseModel):
    problems: list[Problem]
