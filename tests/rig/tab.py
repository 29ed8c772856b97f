"""A browser tab without a browser: it keeps widgets' values and the address as Streamlit's does."""

import gzip
import json
import re
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import parse_qs, quote, urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

from cutline.server.transfers import FILES
from tests.rig.stage import HOST

PATIENCE_SECONDS = 300
_CUT_SHORT = ForwardMsg.FINISHED_EARLY_FOR_RERUN
_HOLDS = {
    **dict.fromkeys(("text_input", "text_area", "selectbox", "radio"), "string_value"),
    **dict.fromkeys(("multiselect", "button_group"), "string_array_value"),
    **dict.fromkeys(("checkbox", "popover"), "bool_value"),
    **{"button": "trigger_value", "menu_button": "string_trigger_value"},
}


def options_of(widget):
    return [getattr(each, "content", each) for each in widget.options]


class Tab:
    def __init__(self, server, page="", query=""):
        self._port, self._socket = urlsplit(server.url).port, None
        self.open(page, query)

    def open(self, page, query):
        """As by a link in a new tab, which has kept nothing."""
        self.kept, self._files, self._keeper, self._request = None, {}, None, None
        self._connect(page, query)

    def _connect(self, page, query):
        self.close()
        address = f"ws://{HOST}:{self._port}/_stcore/stream"
        self._socket = connect(address, proxy=None, max_size=None, ping_interval=None).__enter__()
        self.page, self.query, self.values, self._said, self._drag = page, query, {}, 0, None
        self._run()

    def close(self):
        if self._socket:
            self._socket.close()

    def reload(self):
        """The server still has the earlier session."""
        self._come_back({"server": self._keeper})

    def restart(self):
        """As after a restart of the server: all must come from what the browser has kept."""
        self._come_back({"state": self.kept})

    def _come_back(self, how):
        self._request = self.kept and {"id": self.kept["id"], "isReload": True, **how}
        self._connect(self.page, self.query)

    def _keep(self, said):
        """What `keeping.js` does."""
        if request := self._request:
            self._request = None
            for digest, data in self._files.items() if "state" in request else ():
                self._transfer("PUT", f"kept:{digest}", data, {})
            self._transfer("PUT", "kept:request", json.dumps(request), {"Cutline-File": "request"})
            return self._run()
        self.kept, self._keeper = said["state"], said["key"]
        digests = re.findall(r'"sha256": "(\w+)"', json.dumps(self.kept))
        self._files = {n: self._files.get(n) or self.fetch(f"kept:{n}") for n in digests}
        return None

    def go_to(self, page):
        self.page, self.query = page, ""
        self._run()

    @property
    def address(self):
        return parse_qs(self.query, keep_blank_values=True)

    def find(self, label):
        return next((each for each in self.widgets if each[1].label == label), None)

    @property
    def source(self):
        """The name on the menu of data."""
        menus = (each for _, each in self.widgets if each.id.endswith("-source"))
        return next((each.label.replace("` ", "").replace(" `", "") for each in menus), None)

    def shown(self, label):
        return self.values[self.find(label)[1].id]

    def set(self, label, value=True):
        self.use(*self.find(label), value)

    def use(self, kind, widget, value=True):
        if "trigger" in _HOLDS[kind]:
            self._run(_state(kind, widget.id, value))
        else:
            self.values[widget.id] = value
            self._run()

    def paste(self, text):
        """At the end of whatever the box holds."""
        box = next(each for kind, each in self.widgets if each.label.startswith("Or paste cells"))
        self.values[box.id] += text
        self.set("Read these cells")

    def upload(self, source, button="predictions"):
        assert self._transfer("PUT", button, source.data, {"Cutline-File": source.name})[0] == 204
        self._run()

    def download(self, button):
        """The answer's status."""
        return self._transfer("GET", button, None, {})[0]

    def fetch(self, button):
        status, body = self._transfer("GET", button, None, {})
        assert status == 200, body
        return body

    def _transfer(self, method, button, body, headers):
        with closing(HTTPConnection(HOST, self._port, timeout=PATIENCE_SECONDS)) as connection:
            path = f"/{FILES}/{quote(button, safe='')}"
            connection.request(method, path, body, {"Cutline-Key": self._key, **headers})
            answer = connection.getresponse()
            return answer.status, answer.read()

    def tell(self, name, value):
        """What the first board sends: a drag if it is a number."""
        header, self._said = self.boards[0][0], self._said + 1
        message = {"name": name, "value": value, "number": self._said, **header["place"]}
        messages = [message | {"revision": header["revision"]}]
        self._drag = (header, value) if isinstance(value, float) else self._drag
        self._run(WidgetState(id=self._connection, json_value=json.dumps({"messages": messages})))

    @property
    def threshold(self):
        """Where the first board's handle stands. Python does not echo a drag."""
        header = self.boards[0][0]
        return self._drag[1] if self._drag and self._drag[0] == header else header["values"][0]

    def echo(self):
        """The next message of a browser that has not yet drawn the last answer."""
        self._run(states=self._sent)

    def _run(self, *once, states=None):
        if states is None:
            kinds = {each.id: kind for kind, each in self.widgets} if self.values else {}
            states = [_state(kinds[id], id, value) for id, value in self.values.items()]
        message, self._sent = BackMsg(), states
        message.rerun_script.page_name = self.page
        message.rerun_script.query_string = self.query
        message.rerun_script.widget_states.widgets.extend([*states, *once])
        self._socket.send(message.SerializeToString())
        deltas = {}
        while True:
            heard = ForwardMsg.FromString(self._socket.recv(PATIENCE_SECONDS, decode=False))
            kind = heard.WhichOneof("type")
            if kind == "new_session":
                deltas = {}
            elif kind == "delta":
                deltas[tuple(heard.metadata.delta_path)] = heard.delta
                self._take_value(*_content(heard.delta))
            elif kind == "page_info_changed":
                self.query = heard.page_info_changed.query_string
            elif kind == "navigation":
                pages = {p.page_script_hash: p.url_pathname for p in heard.navigation.app_pages}
                self.page = pages[heard.navigation.page_script_hash]
            elif kind == "script_finished" and heard.script_finished != _CUT_SHORT:
                return self._draw([_content(deltas[path]) for path in sorted(deltas)])

    def _take_value(self, kind, widget):
        if "trigger" in _HOLDS.get(kind, "trigger") or not widget.id:
            return
        if kind == "popover":
            self.values[widget.id] = widget.open
        elif widget.set_value or widget.id not in self.values:
            self.values[widget.id] = _value(kind, widget)

    def _draw(self, contents):
        self.widgets = [(kind, each) for kind, each in contents if kind in _HOLDS and each.id]
        ids = {each.id for _, each in self.widgets}
        self.values = {id: value for id, value in self.values.items() if id in ids}
        self.html = "\n".join(each.body for kind, each in contents if kind == "html")
        self.boards, keeping = [], None
        for each in (each for kind, each in contents if kind == "bidi_component"):
            if each.component_name == "cutline_transfers":
                self._key = json.loads(each.json)["key"]
            elif each.component_name == "cutline_connection":
                self._connection = each.id
            elif each.component_name == "cutline_keeping" and each.id.endswith("-kept"):
                keeping = json.loads(each.json)
            elif each.component_name == "cutline_board":
                header, _, packed = each.bytes.partition(b"\n")
                self.boards.append((json.loads(header), packed))
        if keeping:
            self._keep(keeping)

    @property
    def board(self):
        return json.loads(gzip.decompress(self.boards[0][1]))


def _content(delta):
    holder = delta.add_block if delta.HasField("add_block") else delta.new_element
    kind = holder.WhichOneof("type")
    return kind, kind and getattr(holder, kind)


def _value(kind, widget):
    if kind in ("selectbox", "radio"):
        if widget.set_value:
            return widget.raw_value if widget.HasField("raw_value") else None
        return widget.options[widget.default] if widget.HasField("default") else None
    if _HOLDS[kind] == "string_array_value":
        usual = [options_of(widget)[each] for each in widget.default]
        return list(widget.raw_values) if widget.set_value else usual
    return widget.value if widget.set_value else widget.default


def _state(kind, id, value):
    is_wrapped = _HOLDS[kind] in ("string_array_value", "string_trigger_value")
    return WidgetState(id=id, **{_HOLDS[kind]: {"data": value} if is_wrapped else value})
