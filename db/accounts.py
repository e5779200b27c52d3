"""Accounts and their sessions."""

import secrets
import time
from hashlib import sha256

from sqlalchemy import delete, insert, select, update

from ..annotations.team import Account, Role
from .database import Database
from .team_tables import accounts, leases, sessions

SESSION_SECONDS = 30 * 24 * 3600
_ACCOUNTS = select(accounts.c.name, accounts.c.role, accounts.c.password_hash.is_not(None))


class AccountStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> dict[str, Account]:
        with self._database.read() as connection:
            return {row[0]: Account(*row) for row in connection.execute(_ACCOUNTS.order_by(accounts.c.name))}

    def password_hash(self, name: str) -> str | None:
        with self._database.read() as connection:
            return connection.scalar(select(accounts.c.password_hash).filter_by(name=name))

    def add(self, name: str, role: Role, password_hash: str | None) -> None:
        with self._database.write() as connection:
            connection.execute(insert(accounts).values(name=name, role=role, password_hash=password_hash))

    def set_role(self, name: str, role: Role) -> None:
        with self._database.write() as connection:
            connection.execute(update(accounts).filter_by(name=name).values(role=role))

    def set_password_hash(self, name: str, password_hash: str) -> None:
        """Signs the account out everywhere."""
        with self._database.write() as connection:
            connection.execute(update(accounts).filter_by(name=name).values(password_hash=password_hash))
            connection.execute(delete(sessions).filter_by(name=name))

    def remove(self, name: str) -> None:
        """Its labels stay."""
        with self._database.write() as connection:
            connection.execute(delete(sessions).filter_by(name=name))
            connection.execute(delete(leases).filter_by(annotator=name))
            connection.execute(delete(accounts).filter_by(name=name))

    def open_session(self, name: str) -> str:
        """Returns its token."""
        token, now = secrets.token_urlsafe(32), time.time()
        with self._database.write() as connection:
            connection.execute(delete(sessions).where(sessions.c.expires_at < now))
            connection.execute(
                insert(sessions).values(digest=_digest(token), name=name, expires_at=now + SESSION_SECONDS)
            )
        return token

    def close_session(self, token: str) -> None:
        with self._database.write() as connection:
            connection.execute(delete(sessions).filter_by(digest=_digest(token)))

    def signed_in_with(self, token: str) -> Account | None:
        query = _ACCOUNTS.join(sessions).where(sessions.c.digest == _digest(token), sessions.c.expires_at > time.time())
        with self._database.read() as connection:
            row = connection.execute(query).first()
        return Account(*row) if row else None


def _digest(token: str) -> bytes:
    return sha256(token.encode(errors="replace")).digest()
