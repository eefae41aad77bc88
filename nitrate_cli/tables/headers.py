"""What the columns that every table shares are called."""

import re

from nitrate_cli.tables.cells import words_of

_DATE_WORDS = frozenset(
    ["date", "dates", "datum", "fecha", "datetime", "timestamp", "zeitstempel", "zeitpunkt",
     "horodatage", "messdatum", "testdatum", "day", "tag", "dia", "jour", "dag", "when"]
)  # fmt: skip
_TIME_WORDS = frozenset(
    ["time", "hour", "zeit", "uhrzeit", "hora", "heure", "tijd", "tijdstip", "uur"]
)
_OF_THE_TEST = frozenset(
    ["of", "day", "data", "test", "tested", "sample", "sampled", "sampling", "collection",
     "collected", "measurement", "measured", "reading", "recorded", "local", "de", "del", "la",
     "der", "muestreo", "medicion", "messung", "mesure", "meting"]
)  # fmt: skip
EVENT_NAMES = ("event", "event type", "action", "activity", "parameter", "ereignis", "evento",
               "evenement", "gebeurtenis", "parametro", "parametre", "type", "parameter name",
               "analyte", "determinand", "characteristic name")  # fmt: skip
VALUE_NAMES = ("value", "amount", "reading", "result", "wert", "valor", "valeur", "waarde")
UNIT_NAMES = ("unit", "units", "unit of measurement", "einheit", "unidad", "unite", "eenheid")
_PLACE_WORDS = frozenset(
    ["room", "rack", "site", "farm", "building", "location", "shop", "store", "village", "raum",
     "standort", "sala", "granja", "finca", "salle", "ferme", "locatie"]
)  # fmt: skip
TANK_WORDS = frozenset(
    ["tank", "aquarium", "pond", "system", "becken", "teich", "acuario", "tanque", "estanque",
     "pecera", "sistema", "bac", "bassin", "etang", "systeme", "bak", "vijver", "systeem",
     "cage", "raceway", "jaula", "akwarium", "zbiornik", "akvarium", "acquario", "vasca", "aquario",
     "аквариум"]
)  # fmt: skip
_LABEL_WORDS = frozenset(
    ["id", "name", "no", "nr", "number", "code", "nombre", "nom", "naam", "de", "del", "du",
     "num", "label", "which", "select", "or"]
)  # fmt: skip
_NOTE_WORDS = frozenset(
    ["note", "notes", "comment", "comments", "remark", "remarks", "observations", "notiz",
     "notizen", "bemerkung", "bemerkungen", "kommentar", "nota", "notas", "observaciones",
     "comentario", "comentarios", "remarque", "remarques", "commentaire", "commentaires",
     "notitie", "notities", "opmerking", "opmerkingen"]
)  # fmt: skip
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


def bare_name(header: str) -> str:
    """A header's words, without what it has in brackets."""
    return " ".join(words_of(_BRACKETED.sub(" ", header)))


def names_date(header: str) -> bool:
    return not _DATE_WORDS.isdisjoint(bare_name(header).split())


def names_time(header: str) -> bool:
    words = [word for word in bare_name(header).split() if word not in _OF_THE_TEST]
    return len(words) == 1 and words[0] in _TIME_WORDS


def names_tank(header: str) -> bool:
    """As `tank_id`, `Fish tank`, `Which tank?` and `Tank/Pond` do."""
    name = re.sub(r"^fish ?(?=tank|pond)", "", " ".join(words_of(header)))
    words = [word for word in name.split() if word not in _LABEL_WORDS]
    kinds = {word.removesuffix("id").removesuffix("name") for word in words}
    return bool(kinds) and kinds <= TANK_WORDS and (len(words) == 1 or "system" not in kinds)


def names_place(header: str) -> bool:
    words = [word for word in words_of(header) if word not in _LABEL_WORDS]
    return len(words) == 1 and words[0] in _PLACE_WORDS


def names_note(header: str) -> bool:
    return not _NOTE_WORDS.isdisjoint(words_of(header))
