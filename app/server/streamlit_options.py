"""Streamlit's settings. They outrank any configuration file or environment variable of the user's."""

OPTIONS = {
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "viewer",
    "global.developmentMode": False,
    "logger.hideWelcomeMessage": True,
    "runner.postScriptGC": False,  # a full collection after each rerun would stall the editor's requests
    "server.baseUrlPath": "",
    "server.enableAgentApi": False,
    "server.fileWatcherType": "none",
    "server.headless": True,
    "server.maxUploadSize": 500,  # MB. An upload is held in memory
    "theme.light.primaryColor": "#2f5fd0",
    "theme.dark.primaryColor": "#5b8def",
}
