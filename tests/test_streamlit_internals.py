"""What Cutline assumes of Streamlit beyond its public interface. Run these before an upgrade."""

import ast
import asyncio
import re
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
import streamlit
from streamlit import net_util, runtime
from streamlit.components.v2 import manifest_scanner
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.runtime.memory_session_storage import MemorySessionStorage
from streamlit.testing.v1 import AppTest
from streamlit.web.server.server_util import is_url_from_allowed_origins

from cutline.server import housekeeping, internals
from tests.rig.stage import serve
from tests.rig.viewer import visit

ROOT = Path(__file__).parents[1]
WITHOUT_SESSION_STORE = """
import sys
from streamlit.runtime.memory_session_storage import MemorySessionStorage
from cutline.cli import main

MemorySessionStorage.__init__ = lambda self, *_, **__: setattr(self, "renamed", {})
MemorySessionStorage.get = MemorySessionStorage.save = lambda *_: None
MemorySessionStorage.list = lambda _: []
main(sys.argv[1:])
"""


def test_only_one_module_imports_from_inside_streamlit():
    def reaches_in(node):
        if isinstance(node, ast.ImportFrom):
            return (node.module or "").partition(".")[0] == "streamlit"
        return isinstance(node, ast.Import) and any("streamlit." in x.name for x in node.names)

    files = [ROOT / "app.py", *ROOT.glob("pages/*.py"), *ROOT.glob("cutline/**/*.py")]
    found = [f for f in files if any(map(reaches_in, ast.walk(ast.parse(f.read_bytes()))))]
    assert found == [Path(internals.__file__)]


def test_look_up_no_address_replaces_net_utils_two_look_ups(monkeypatch):
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, lambda name=name: f"{name}.test")
        assert is_url_from_allowed_origins(f"http://{name}.test")
    internals.look_up_no_address()
    for name in ("get_external_ip", "get_internal_ip"):
        assert not is_url_from_allowed_origins(f"http://{name}.test")


def test_scan_for_no_components_replaces_the_scan_that_a_server_starts_with(monkeypatch):
    monkeypatch.setattr(manifest_scanner, "scan_component_manifests", scan := Mock(return_value=[]))
    BidiComponentManager().discover_and_register_components(start_file_watching=False)
    internals.scan_for_no_components()
    BidiComponentManager().discover_and_register_components(start_file_watching=False)
    assert scan.call_count == 1


def test_end_expired_sessions_empties_the_session_storages_cache(monkeypatch):
    """`test_staying_up.py` shows that a real session's data then goes."""
    storage, session = MemorySessionStorage(ttl_seconds=0), Mock(id="gone", _session_state="data")
    storage.save(SimpleNamespace(session=session))
    server = SimpleNamespace(_session_mgr=SimpleNamespace(_session_storage=storage))
    monkeypatch.setattr(runtime, "get_instance", lambda: server)
    internals.end_expired_sessions()
    assert session.shutdown.called and session._session_state != "data"


def test_without_that_cache_memory_is_still_released_and_the_log_says_so_once(monkeypatch, caplog):
    monkeypatch.setattr(runtime, "get_instance", object)
    monkeypatch.setattr(housekeeping, "EVERY_SECONDS", 0)
    monkeypatch.setattr(housekeeping, "release_memory", Mock(side_effect=[0, 0, InterruptedError]))
    with pytest.raises(InterruptedError):
        asyncio.run(housekeeping._keep_house())
    assert caplog.text.count("freed late.") == 1


@pytest.mark.slow
def test_the_app_starts_without_that_cache_and_without_streamlits_uploads():
    async def story():
        async with visit(server) as viewer:
            assert viewer.screen.payload
            return viewer.request("PUT", "/_stcore/upload_file/session/file", b"")[0]

    with serve(command=(sys.executable, "-c", WITHOUT_SESSION_STORE)) as server:
        # Streamlit's own answer, without its token, would be 403.
        assert asyncio.run(story()) == 404


def test_uninterrupted_work_ends_although_add_script_run_ctx_lets_it_use_a_stopped_run():
    def script():
        import streamlit as st
        from streamlit.runtime.scriptrunner import get_script_run_ctx

        from cutline.server.internals import uninterrupted

        def work():
            get_script_run_ctx().script_requests.request_stop()
            st.session_state["done"] = ["work"]
            st.session_state["done"].append("to its end")

        uninterrupted(work)
        st.session_state["done"].append("and the rest of the run")

    assert AppTest.from_function(script).run(timeout=60).session_state["done"] == [
        "work",
        "to its end",
    ]


def test_each_name_that_our_styles_and_scripts_take_from_streamlits_markup_is_still_there():
    ours = [each for kind in ("css", "js") for each in ROOT.glob(f"cutline/**/*.{kind}")]
    used = r'data-testid="(\w+)"|(data-test-[a-z-]+|data-stale|\bstApp\b|st-key-)'
    names = {a or b for each in ours for a, b in re.findall(used, each.read_text("utf-8"))}
    scripts = (Path(streamlit.__file__).parent / "static" / "static" / "js").glob("*.js")
    theirs = b"".join(each.read_bytes() for each in scripts)
    assert len(names) > 10 and [each for each in names if each.encode() not in theirs] == []
