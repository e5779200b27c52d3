/** The sign-in form. It asks the server itself, since only a response can set the session's cookie. */

import { connect, reporting } from "../shared/api.js";
import { el, mounted, show } from "../shared/dom.js";

export default function render({ parentElement, data }) {
  mounted(parentElement, () => {
    const problem = el("div.banner.warning", { role: "alert" });
    const signIn = (credentials) =>
      reporting(
        (text) => show(problem, text),
        async () => {
          await connect("/")("session", credentials);
          location.reload(); // Streamlit reads cookies only as it connects
        },
      );
    const field = (title, attributes) => el("label.stack", { style: "gap:4px" }, title, el("input", { required: "", ...attributes }));
    const onsubmit = (event) => {
      event.preventDefault();
      signIn(Object.fromEntries(new FormData(event.target)));
    };
    const form = el(
      "form.stack",
      { onsubmit },
      field("Name", { name: "name", autocomplete: "username", autocapitalize: "none" }),
      field("Password", { name: "password", type: "password", autocomplete: "current-password" }),
      el("button.primary", { style: "justify-content:center" }, "Sign in"),
    );
    form.onKey = () => {}; // keeps Streamlit's shortcuts away from what is typed
    if (data.ticket) signIn({ ticket: data.ticket });
    else queueMicrotask(() => form.elements.name.focus());
    return { element: el("div.hoplens.stack", { style: "padding:3px" }, data.ticket ? "Signing in…" : form, problem) };
  });
}
