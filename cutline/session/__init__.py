"""One viewer's data and settings, and the rules by which they change. It needs no Streamlit."""

from cutline.session.data import Data, Files
from cutline.session.viewer import Session

__all__ = ["Data", "Files", "Session"]
