"""The Data page: import files, export, back up, and remove a source."""

import os
import shutil
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from ...annotations import HoplensError
from ...annotations.formats import KINDS, READERS, WRITERS, InvalidRecordsError, Kind
from ...annotations.team import GOLD
from ..editing.items import search_of
from ..importing import LabelsAs, distinct
from ..previewing import preview
from ..project import Project
from ..splitting import parse_shares
from ..terminal import counted, loss_lines
from .text import literal

ENCODINGS = ("utf-8", "cp1252", "utf-16", "latin-1", "gb18030", "shift_jis")
LABELS_AS: dict[LabelsAs | None, str] = {
    None: "As the file has them", "confirmed": "As confirmed", "suggestions": "As suggestions",
}  # fmt: skip
PREVIEWED_FILES, SHOWN_LINES, LISTED_SOURCES = 3, 50, 100


def data_page(project: Project) -> None:
    coming, going = st.columns([3, 2], gap="large")
    with coming:
        import_section(project)
    with going:
        export_section(project)
        sources_section(project)


def import_section(project: Project) -> None:
    st.subheader("Import", anchor=False)
    uploads = st.file_uploader(
        "Sentences, facts, documents or questions. For brat, both the `.txt` and the `.ann` files.",
        accept_multiple_files=True, key=f"uploads {st.session_state.get('imports', 0)}",
    )  # fmt: skip
    if not uploads:
        st.session_state.pop("uploaded", None)
        say(st.success, st.session_state.pop("imported", ()))
        return
    columns = st.columns(4)
    kind = columns[0].selectbox("They hold", KINDS, None, placeholder="Recognise it")
    formats = dict.fromkeys(reader.names[0] for reader in READERS if kind in (None, reader.kind))
    format = columns[1].selectbox("Format", list(formats), None, placeholder="Recognise it")
    encoding = columns[2].selectbox("Encoding", ENCODINGS, accept_new_options=True) or ENCODINGS[0]
    labels_as = columns[3].selectbox("Take labels", list(LABELS_AS), format_func=LABELS_AS.__getitem__)
    start, skipping = st.columns([1, 3], vertical_alignment="center")
    skips = skipping.checkbox("Skip invalid records")
    folder = scratch("uploaded", [upload.file_id for upload in uploads])
    try:
        paths = saved(uploads, folder)
        if start.button("Import", type="primary", width="stretch"):
            with st.spinner("Importing", show_time=True):
                results = project.import_files(paths, cast(Kind | None, kind), format, encoding, skips, labels_as)
            lines = [
                line
                for one in results
                for line in (f"{one.path}: {one.summary}", *one.problems, *loss_lines("Not kept", one.losses))
            ]
            st.session_state["imported"] = without(folder, lines)
            st.session_state["imports"] = st.session_state.get("imports", 0) + 1
            st.rerun()
        for path in paths[:PREVIEWED_FILES]:
            found = preview(path, cast(Kind | None, kind), format, encoding, project.language)
            st.caption(literal(f"{path.name} holds {found.kind}, as {found.format}. It begins:"))
            st.table([{name: literal(cell) for name, cell in row.items()} for row in found.rows], hide_index=True)
            say(st.warning, without(folder, found.problems))
    except InvalidRecordsError as error:
        say(st.error, ["Nothing was imported. Correct these, or skip them.", *without(folder, error.lines[:-1])])
    except HoplensError as error:
        say(st.error, without(folder, [str(error)]))


def saved(uploads: list[UploadedFile], folder: Path) -> list[Path]:
    """A name is only ever a name, never a path."""
    paths = [folder / (upload.name.replace("\\", "/").rpartition("/")[2].lstrip(".") or "upload") for upload in uploads]
    if len(set(paths)) < len(paths):
        raise HoplensError("Two of the files have one name. Rename one, or import them in turn.")
    for upload, path in zip(uploads, paths, strict=True):
        if not (path.exists() and path.stat().st_size == upload.size):
            path.write_bytes(upload.getbuffer())
    return distinct(paths)


def export_section(project: Project) -> None:
    st.subheader("Export", anchor=False)
    first, second = st.columns(2)
    kind = cast(Kind, first.selectbox("What", KINDS[::-1]))
    writers = {writer.name: writer for writer in WRITERS if writer.kind == kind}
    writer = writers[second.selectbox("As", list(writers))]
    names = list(dict.fromkeys([project.main_annotator, *search_of(project).annotators()]))
    labels = first.selectbox(
        "With the labels of", names, disabled=kind != "sentences",
        format_func=lambda name: "the team (gold)" if name == GOLD else name,
    )  # fmt: skip
    split = second.text_input("Split into train, dev and test", placeholder="For example 80,10,10").strip()
    if first.button("Export", type="primary", width="stretch"):
        suffix = (
            "" if writer.is_folder else (writer.suffixes or (".jsonl" if writer.name == "doccano" else ".conll",))[0]
        )
        export = partial(project.export, kind=kind, format=writer.name, labels=labels)
        offer(kind + suffix, lambda path: export(path, split=parse_shares(split) if split else ()).lines())
    if second.button("Back up the project", width="stretch"):
        offer(f"{project.folder.name or 'project'}.zip", lambda path: project.back_up(path) or ["The backup is ready."])


def offer(name: str, write: Callable[[Path], Iterable[str]]) -> None:
    """Several files come as one zip."""
    folder = scratch("exported", object()) / "files"
    folder.mkdir()
    try:
        with st.spinner("Writing", show_time=True):
            say(st.success, without(folder, write(folder / name)))
    except HoplensError as error:
        say(st.error, without(folder, [str(error)]))
        return
    if not (path := folder / name).is_file():
        path = Path(shutil.make_archive(str(folder.with_name(path.stem)), "zip", folder))
    st.download_button(f"Download {literal(path.name)}", path.read_bytes, path.name, on_click="ignore", width="stretch")


def sources_section(project: Project) -> None:
    st.subheader("Sources", anchor=False)
    say(st.success, st.session_state.pop("removed", ()))
    sources = project.sources()
    if len(sources) > LISTED_SOURCES:
        wanted = st.text_input("Find a source", placeholder=f"Among {len(sources):,}").casefold()
        sources = {name: given for name, given in sources.items() if wanted in name.casefold()}
    for name, given in islice(sources.items(), LISTED_SOURCES):
        title, remove = st.columns([4, 1.3], vertical_alignment="center")
        title.markdown(f"{literal(name)}  \n:gray[{counted(given)}]")
        with remove.popover("Remove", width="stretch"):
            st.caption("What another source gave too stays. Annotators' work comes back if you import the file again.")
            if st.button("Remove what it gave", key=f"remove {name}"):
                st.session_state["removed"] = [f"Removed {counted(project.remove_source(name))}."]
                st.rerun()
    if not sources:
        st.caption("What you import is listed here.")


def scratch(name: str, purpose: object) -> Path:
    """A folder that lasts until it is wanted for another purpose, or the visitor has left."""
    if st.session_state.get(name, (None,))[0] != purpose:
        st.session_state[name] = purpose, TemporaryDirectory(prefix="hoplens-")
    return Path(st.session_state[name][1].name)


def without(folder: Path, lines: Iterable[str]) -> list[str]:
    return [line.replace(f"{folder}{os.sep}", "") for line in lines]


def say(box: Callable[[str], object], lines: Iterable[str]) -> None:
    if given := list(lines):
        more = [f"And {len(given) - SHOWN_LINES:,} more."] * (len(given) > SHOWN_LINES)
        box("  \n".join(map(literal, [*given[:SHOWN_LINES], *more])))
