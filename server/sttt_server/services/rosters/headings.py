"""What a column holds, by its heading and its cells."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from .sheets import Row

ADDRESS = re.compile(r"[^\s@<>(),;:]{1,64}@[^\s@<>(),;.]{1,64}\.[^\s@<>(),;]{1,190}")


class Kind(Enum):
    NAME = auto()
    FIRST_NAME = auto()
    LAST_NAME = auto()
    DISPLAY_NAME = auto()
    BOT = auto()
    TEAM = auto()
    GROUP = auto()  # a team, or a part of the course such as a lab
    NUMBER = auto()
    LOGIN = auto()
    ID = auto()  # a student's number, or only the number of a form's response
    ADDRESS = auto()
    TIME = auto()  # when a form was filled in
    ROLE = auto()
    SEED = auto()
    TOKEN = auto()


NAMING = {
    *(Kind.NAME, Kind.FIRST_NAME, Kind.LAST_NAME, Kind.DISPLAY_NAME, Kind.BOT, Kind.LOGIN),
    *(Kind.TEAM, Kind.GROUP),
}
_PERSON = "(student|pupil|player|participant|entrant|(team )?member)"
_HEADINGS = {
    Kind.NAME: f"({_PERSON} )?(full ?)?name|{_PERSON}|name {_PERSON}|first( name)? (last |sur)name"
    "|nom( complet)?|nombre( completo)?|nome|naam|navn|namn|vollständiger name|imię i nazwisko"
    "|jméno|фио|имя|氏名|名前|姓名|이름",
    Kind.FIRST_NAME: f"({_PERSON} )?(first|given|fore) ?names?|first|vorname|prénom|voornaam|imię",
    Kind.LAST_NAME: f"({_PERSON} )?(last|family|sur) ?name|last|nachname|familienname"
    "|nom de famille|apellidos?( s)?|cognome|sobrenome|achternaam|nazwisko|příjmení|фамилия",
    Kind.DISPLAY_NAME: "display name",
    Kind.BOT: "bot( name)?|name bot",
    Kind.TEAM: "team( ?name| number| no)?|name team|équipe|equipo|equipe|squadra|mannschaft"
    "|drużyna|команда|チーム名?|队名",
    Kind.GROUP: "groups?( name| code| number)?|gruppen?|groupes?|grupos?|gruppo|grupa|группа",
    Kind.NUMBER: f"({_PERSON}|sis user|matriculation|registration|roll|org ?defined) ?"
    "(id|number|no|nr|id number)|id ?(number|nummer)|matrikel(nummer|nr)|学籍番号|学号",
    Kind.LOGIN: "user ?name|(sis )?log ?in( id)?|net ?id|benutzername|anmeldename",
    Kind.ID: "((canvas )?user )?id",
    Kind.ADDRESS: "e ?mail( address)?",
    Kind.TIME: "timestamp|(start|completion) time|zeitstempel|horodateur|marca temporal|startzeit",
    Kind.ROLE: "roles?",
    Kind.SEED: "seed",
    Kind.TOKEN: "token",
}
# A form's headings are questions, and it numbers one that it has twice, as in "Name2".
_FILLER = re.compile(r"\b(what|is|are|your|the|of|please|enter)\b|['\u2019]s\b|(?<=name)\d$")
_PLACE_IN_TEAM = re.compile(r"(?:team )?(?:member|student|partner|player) ?(\d)\b")
_OTHERS = re.compile("parent|guardian|teacher|tutor|advis[eo]r|coach", re.IGNORECASE)


class Column(NamedTuple):
    place: int
    title: str
    kind: Kind | None
    member: int  # a form may ask for each member of a team in one row; otherwise 0
    cells: list[str]  # those that are not empty


def fold(heading: str) -> str:
    """The same for headings that differ only in case, spacing and punctuation."""
    return " ".join(re.findall(r"[^\W_]+", heading.casefold())) or heading


@lru_cache(1000)
def meaning(heading: str) -> tuple[Kind | None, int]:
    """With the number of the team's member whom it is about, or 0."""
    words, member = fold(_FILLER.sub(" ", heading[:100].casefold())), 0
    if found := _PLACE_IN_TEAM.search(words):
        words, member = fold(_PLACE_IN_TEAM.sub(" ", words)).strip() or "name", int(found[1])
        words = "student number" if words in ("id", "number") else words
    kinds = (kind for kind, pattern in _HEADINGS.items() if re.fullmatch(pattern, words))
    return next(kinds, None), member


def columns_of(header: Row, rows: list[Row]) -> list[Column]:
    found = []
    for place, title in enumerate(header.cells):
        cells = [cell for row in rows if (cell := row.cell(place))]
        kind, member = meaning(title)
        if 2 * sum(is_address(cell) for cell in cells) > len(cells):
            # Under another heading, such as "Parent's e-mail", it need not be the person's own.
            kind = Kind.ADDRESS if kind or not _OTHERS.search(title) else None
        if title and cells:
            found.append(Column(place, title, kind, member, cells))
    return found


def is_address(cell: str) -> bool:
    return "@" in cell and ADDRESS.search(cell[:400]) is not None


def best(columns: list[Column], *kinds: Kind) -> Column | None:
    """The fullest column of the first of these kinds that there is."""
    fitting = [column for column in columns if column.kind in kinds]
    return min(fitting, key=lambda one: (kinds.index(one.kind), -len(one.cells)), default=None)
