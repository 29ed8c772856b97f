"""A phone, and a finger on it."""

import time

import numpy as np

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}


def swipe(page, element, start, end):
    """From one place to another, each given as shares of the element's width and height."""
    element.scroll_into_view_if_needed()
    box, touch = element.bounding_box(), page.context.new_cdp_session(page)
    for step, (across, down) in enumerate(np.linspace(start, end, 5)):
        point = {"x": box["x"] + across * box["width"], "y": box["y"] + down * box["height"]}
        kind = "touchMove" if step else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    # Dated as if the finger had rested first: after a flick, Chromium swallows a tap.
    lift = {"type": "touchEnd", "touchPoints": [], "timestamp": time.time() + 0.15}
    touch.send("Input.dispatchTouchEvent", lift)
    touch.detach()
