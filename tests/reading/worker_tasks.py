"""What a worker is asked to do in the tests. It loads this file by its path."""

import os

from cutline.data.refusal import Refusal


def process():
    return os.getpid()


def refuse():
    raise Refusal("Choose one.", "sheet", ["a", "b"])


def crash():
    os.abort()


def spin():
    while True:
        pass


def flood():
    return bytes(2000)
