"""The Streamlit pages. Each reads like its screen, and holds no logic."""
