"""Making and changing accounts, and checking their passwords."""

import unicodedata
from functools import cache
from threading import BoundedSemaphore
from typing import TYPE_CHECKING

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from ...annotations import HoplensError
from ...annotations.team import GOLD, ROLES, Role

if TYPE_CHECKING:
    from ..project import Project

SHORTEST_PASSWORD, LONGEST_PASSWORD, LONGEST_NAME = 10, 1000, 254
_HASHER = PasswordHasher()
_hashing = BoundedSemaphore(2)  # each hash takes 64 MB


def account_name(typed: str) -> str:
    """As it is stored, so that letter case and stray spaces neither lock anybody out nor make a look-alike."""
    return unicodedata.normalize("NFKC", typed).strip().lower()


def add_account(project: Project, name: str, role: Role, password: str | None) -> str:
    """Without a password, it is for signing in through OIDC. Returns the name as it is stored."""
    name = account_name(name)
    if not name or not name.isprintable() or len(name) > LONGEST_NAME:
        raise HoplensError(f"A name has 1 to {LONGEST_NAME} printable characters.")
    if name == GOLD:
        raise HoplensError(f"“{GOLD}” stands for the team's settled labels. Choose another name.")
    # Labels made before there were accounts stay their maker's.
    name = project.owner if account_name(project.owner) == name else name
    _check_role(role)
    password_hash = None if password is None else _hashed(password)
    with project.database.write():
        existing = project.accounts.all()
        if find_account(project, name):
            raise HoplensError(f"There is an account “{name}” already.")
        if not existing and role != "admin":
            raise HoplensError("The first account must be an admin's, since everybody has to sign in from then on.")
        project.accounts.add(name, role, password_hash)
    return name


def set_role(project: Project, name: str, role: Role) -> None:
    _check_role(role)
    with project.database.write():
        project.accounts.set_role(_existing(project, name), role)
        _require_an_admin(project)


def set_password(project: Project, name: str, password: str) -> None:
    password_hash = _hashed(password)
    project.accounts.set_password_hash(_existing(project, name), password_hash)


def remove_account(project: Project, name: str) -> None:
    """Its labels stay. Once the last is gone, the project is one person's again."""
    with project.database.write():
        project.accounts.remove(_existing(project, name))
        _require_an_admin(project)


def find_account(project: Project, typed: str) -> str | None:
    return next((name for name in project.accounts.all() if account_name(name) == account_name(typed)), None)


def password_fits(project: Project, name: str | None, password: str) -> bool:
    """It takes as long without such an account, so that the time does not tell which names exist."""
    stored = project.accounts.password_hash(name) if name else None
    try:
        with _hashing:
            return _HASHER.verify(stored or _decoy(), _normalised(password)) and stored is not None
    except VerifyMismatchError:
        return False


@cache
def _decoy() -> str:
    return _HASHER.hash("")


def _hashed(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise HoplensError(f"A password has {SHORTEST_PASSWORD} to {LONGEST_PASSWORD:,} characters.")
    with _hashing:
        return _HASHER.hash(_normalised(password))


def _normalised(password: str) -> str:
    return unicodedata.normalize("NFKC", password)  # keyboards differ in how they compose accents


def _check_role(role: str) -> None:
    if role not in ROLES:
        raise HoplensError(f"There is no role {role!r}. Choose from: {', '.join(ROLES)}.")


def _existing(project: Project, name: str) -> str:
    if found := find_account(project, name):
        return found
    raise HoplensError(f"There is no account “{name}”.")


def _require_an_admin(project: Project) -> None:
    if (accounts := project.accounts.all()) and not any(one.role == "admin" for one in accounts.values()):
        raise HoplensError("That is the last admin. Make somebody else an admin first.")
