"""The container's health check. It fails unless the server on `PORT` answers."""

import os
import sys
from http.client import HTTPConnection

PATH = "/healthz"

if __name__ == "__main__":
    connection = HTTPConnection("127.0.0.1", int(os.environ["PORT"]), timeout=8)
    try:
        connection.request("GET", PATH)
        sys.exit(connection.getresponse().status != 200)
    except OSError as error:
        sys.exit(f"Cutline does not answer: {error}")
