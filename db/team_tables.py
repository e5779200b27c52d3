"""The tables behind accounts, the sharing out of work, and training."""

from sqlalchemy import Boolean, Column, Double, ForeignKey, Integer, LargeBinary, Table, Text

from ..annotations.suspects import Suspect
from ..annotations.team import WorkSettings
from ..annotations.training import Training
from .label_tables import Packed
from .schema import metadata

accounts = Table(
    "accounts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("role", Text, nullable=False),
    Column("password_hash", Text),
)
sessions = Table(
    "sessions",
    metadata,
    Column("digest", LargeBinary, primary_key=True),  # of the token, so that a copy of the database signs nobody in
    Column("name", Text, ForeignKey("accounts.name"), nullable=False),
    Column("expires_at", Double, nullable=False),
)
leases = Table(
    "leases",
    metadata,
    Column("sentence_id", Integer, ForeignKey("sentences.id"), primary_key=True),
    Column("annotator", Text, primary_key=True),
    Column("expires_at", Double, nullable=False),
)
work_settings = Table("work_settings", metadata, Column("settings", Packed(WorkSettings), nullable=False))
trainings = Table(
    "trainings",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("training", Packed(Training), nullable=False),
    sqlite_autoincrement=True,  # a version's number is never used again
)
suspects = Table(
    "suspects",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    Column("annotator", Text, nullable=False),
    Column("doubt", Double, nullable=False),
    Column("dismissed", Boolean, nullable=False),
    Column("suspect", Packed(Suspect), nullable=False),
)
