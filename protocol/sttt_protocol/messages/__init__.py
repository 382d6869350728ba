"""Every message of the wire, as a class: `your_turn` is `YourTurn`.

Build them with keywords. Later releases may add optional fields anywhere.
"""

from typing import TypeVar

from .admin import *  # noqa: F403
from .backups import *  # noqa: F403
from .base import Event as Event
from .base import HostRequest as HostRequest
from .base import Labelled as Labelled
from .base import PrivateRequest as PrivateRequest
from .base import Request as Request
from .devices import *  # noqa: F403
from .grading import *  # noqa: F403
from .history import *  # noqa: F403
from .hosting import *  # noqa: F403
from .lobby import *  # noqa: F403
from .play import *  # noqa: F403
from .reviews import *  # noqa: F403
from .rosters import *  # noqa: F403
from .session import *  # noqa: F403
from .signing_in import *  # noqa: F403
from .submissions import *  # noqa: F403
from .tournament_host import *  # noqa: F403
from .tournaments import *  # noqa: F403
from .workers import *  # noqa: F403
from .workshop import *  # noqa: F403

_Message = TypeVar("_Message", Request, Event)


def _by_type(base: type[_Message]) -> dict[str, type[_Message]]:
    found: dict[str, type[_Message]] = {}
    for kind in base.__subclasses__():
        found |= _by_type(kind) or {str(kind.__struct_config__.tag): kind}
    return found


REQUESTS = _by_type(Request)
EVENTS = _by_type(Event)
