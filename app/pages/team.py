"""The Team page: accounts, and how work is handed out."""

import streamlit as st

from ...annotations.team import ROLES, Account
from ..editing.items import search_of
from ..project import Project
from ..team import accounts
from .text import literal

COLUMNS = [3, 2, 1.2, 1.2, 1.4]


def team_page(project: Project) -> None:
    people, handing_out = st.columns([2, 1], gap="large")
    with handing_out:
        settings_form(project)
    with people:
        if existing := project.accounts.all():
            account_rows(project, list(existing.values()))
        else:
            st.info(
                "You work alone, and need no account. Once you add one, everybody has to sign in. "
                f"Keep the name {literal(project.owner)} for yours, and your labels stay yours."
            )
        account_form(project, is_first=not existing)


def account_rows(project: Project, existing: list[Account]) -> None:
    accepted, held = search_of(project).accepted_counts(), project.leases.held()
    for column, title in zip(st.columns(COLUMNS), ("Account", "Role", "Accepted", "Holding", ""), strict=True):
        column.caption(title)
    for one in existing:
        name, role, done, holding, more = st.columns(COLUMNS, vertical_alignment="center")
        name.markdown(literal(one.name) + " :gray[OIDC]" * (not one.has_password))
        key = f"role {one.name} {one.role} {st.session_state.get('role changes', 0)}"
        chosen = role.selectbox("Role", ROLES, ROLES.index(one.role), key=key, label_visibility="collapsed")
        if chosen != one.role:
            st.session_state["role changes"] = st.session_state.get("role changes", 0) + 1  # resets it, if refused
            accounts.set_role(project, one.name, chosen)
            st.rerun()
        done.text(f"{accepted[one.name]:,}")
        holding.text(f"{held[one.name]:,}")
        with more.popover("Change", width="stretch"):
            with st.form(f"password {one.name}", clear_on_submit=True, border=False):
                password = st.text_input("New password", type="password")
                if st.form_submit_button("Set the password"):
                    accounts.set_password(project, one.name, password)
                    st.toast("The password is set.")
            if st.button("Remove the account, and keep its labels", key=f"remove {one.name}"):
                accounts.remove_account(project, one.name)
                st.rerun()


def account_form(project: Project, is_first: bool) -> None:
    with st.form("account", clear_on_submit=True):
        columns = st.columns([3, 3, 2, 1.4], vertical_alignment="bottom")
        name = columns[0].text_input("Name", project.owner if is_first else "")
        password = columns[1].text_input("Password", type="password")
        role = columns[2].selectbox("Role", ROLES[2:] if is_first else ROLES, 0 if is_first else 1)
        is_oidc = not is_first and st.checkbox("No password: they sign in through OIDC, and the name is their email")
        if columns[3].form_submit_button("Add", type="primary", width="stretch"):
            accounts.add_account(project, name, role, None if is_oidc else password)
            st.rerun()


def settings_form(project: Project) -> None:
    settings = project.settings.get()
    with st.form("handing out"):
        overlap = st.number_input(
            "Annotators for each sentence", 1, 100, settings.overlap,
            help="Once that many have accepted the same labels, those are gold.",
        )  # fmt: skip
        minutes = st.number_input(
            "Minutes that a lease lasts", 0.0, value=float(settings.lease_minutes), step=5.0, format="%g",
            help="After so long without an edit, an annotator's sentences go to somebody else.",
        )  # fmt: skip
        if st.form_submit_button("Save"):
            project.settings.change(overlap=overlap, lease_minutes=minutes)
            st.toast("Saved.")
