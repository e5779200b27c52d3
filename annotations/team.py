"""Who may do what, and how work is shared out."""

from typing import Annotated, Literal, get_args

from msgspec import Meta

from .sentence import Record

GOLD = "gold"  # stands as the annotator of what the team has settled on
Role = Literal["viewer", "annotator", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)  # each may do all that those before it may


class Account(Record, frozen=True):
    name: str
    role: Role
    has_password: bool  # without one, an OIDC provider vouches for the name


class WorkSettings(Record, frozen=True):
    overlap: Annotated[int, Meta(ge=1, le=100)] = 1  # how many annotators label each sentence
    lease_minutes: Annotated[float, Meta(gt=0, le=525_600)] = 30
    train_every: Annotated[int, Meta(ge=0)] = 0  # accepted sentences; 0 is never
    model_version: int = 0  # the training whose result is in use; 0 is none
