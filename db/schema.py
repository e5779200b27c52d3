"""What the tables of every store share. Each store's module declares its own tables on `metadata`."""

from sqlalchemy import MetaData

# Constraints need names that never vary, or a migration could not alter them.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_N_name)s",
    }
)
