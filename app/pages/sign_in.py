"""What a visitor sees until they have signed in, and the page of their own account."""

from collections.abc import Callable

import streamlit as st

from ...annotations import HoplensError
from ..components.editors import sign_in_form
from ..project import Project
from ..team.accounts import find_account, password_fits, set_password
from .text import literal


def sign_in_page(project: Project, ticket_for: Callable[[str], str]) -> None:
    with st.container(horizontal_alignment="center"), st.container(width=360):
        st.subheader("Sign in to Hoplens", anchor=False)
        if not st.user.get("is_logged_in"):
            sign_in_form()
            if _has_provider() and st.button("Sign in with your organisation", width="stretch"):
                st.login()
            return
        # An address that the provider has not checked could be anybody's.
        identity = str(st.user["email"] if st.user.get("email_verified") is True else st.user["sub"])
        name = find_account(project, identity)
        if name and not project.accounts.all()[name].has_password:
            sign_in_form(ticket_for(name))
            return
        st.error(literal(f"This project has no OIDC account “{identity}”. Ask its admin to add one."))
        if st.button("Sign in as somebody else", width="stretch"):
            st.logout()


def account_page(project: Project, token: str, may_try: Callable[[], bool]) -> None:
    assert project.person
    st.markdown(f"Signed in as **{literal(project.person)}**, with the role {project.role}.")
    if st.button("Sign out"):
        project.accounts.close_session(token)
        if st.user.get("is_logged_in"):
            st.logout()
        else:
            st.rerun()
    if not project.accounts.all()[project.person].has_password:
        return
    with st.form("password", clear_on_submit=True, width=420):
        old = st.text_input("Present password", type="password", autocomplete="current-password")
        new = st.text_input("New password", type="password")
        if st.form_submit_button("Change it, and sign out everywhere"):
            if not (may_try() and password_fits(project, project.person, old)):
                raise HoplensError("The present password is wrong, or has been tried too often.")
            set_password(project, project.person, new)
            st.rerun()


def _has_provider() -> bool:
    return st.secrets.load_if_toml_exists() and "auth" in st.secrets
