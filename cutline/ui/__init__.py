"""Streamlit controls and session state."""
