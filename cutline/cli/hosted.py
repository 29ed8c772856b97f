"""Under `streamlit run app.py`: the command's arguments and variables, for a server not ours."""

import sys
from pathlib import Path

from cutline.cli.commands import read_app_arguments, with_flag
from cutline.cli.output import complain
from cutline.data.refusal import Refusal, refusing_unreadable_files
from cutline.server import launch as server
from cutline.server.from_secrets import adopt_secrets

# Streamlit has opened its port before it reads app.py.
_STREAMLITS_OWN = {
    "--host": "--server.address",
    "--port": "--server.port",
    "--base-path": "--server.baseUrlPath",
    "--no-browser": "--server.headless true",
}


def set_up_hosting() -> None:
    """A fault goes to the log and the server stays up, since some hosts show a crash to anyone."""
    if server.is_launched:
        return
    # Under another server, such as uvicorn, the arguments are that server's own.
    argv = sys.argv[1:] if Path(sys.argv[0]).name == "app.py" else []
    try:
        with refusing_unreadable_files():
            _host(argv)
    except Refusal as refusal:
        server.has_fault = True
        complain(f"Cutline is not set up correctly. {with_flag(refusal)}")


def _host(argv: list[str]) -> None:
    adopt_secrets()
    for flag in (word.partition("=")[0] for word in argv):
        if theirs := _STREAMLITS_OWN.get(flag):
            raise Refusal(f"Under `streamlit run`, write {theirs} before the --, not {flag}.")
    arguments, dataset, settings = read_app_arguments(argv)
    server.host_in_streamlit(
        dataset,
        settings,
        show_rows=arguments.show_rows,
        upload_memory=arguments.upload_memory,
        has_labels_file=arguments.labels_file is not None,
        saved=arguments.work or arguments.brief,
    )
