"""The debugger."""

from ..debugging.offline_page import STYLES, VIS
from ..project import Project
from .editors import EDITOR_STYLES
from .mount import api_url, component_url, mount, pyvis_url


def debugger(project: Project) -> None:
    data = {
        "api": api_url(project),
        "visUrl": pyvis_url(VIS),
        "editorStyles": [component_url(style) for style in EDITOR_STYLES],
        "isReadOnly": not project.may("annotator"),
    }
    mount("ask/page.js", data, key="debugger", styles=(*STYLES, "shared/picker.css", "ask/ask.css"))
