"""Opening a figure that moves in the browser, reading it and touching it."""

import re

PHONE = dict(has_touch=True, viewport={"width": 360, "height": 900})


def opened(browser, explorer, **options):
    page = browser.new_page(**options)
    page.errors = []
    page.on("pageerror", lambda error: page.errors.append(error))
    page.set_content(explorer.html)
    return page


def numbers(page, selector):
    text = page.locator(selector).inner_text().replace("−", "-")
    return [float(v) for v in re.findall(r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?", text)]


def centre(element):
    box = element.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def swipe(page, start, end):
    touch = page.context.new_cdp_session(page)
    touch.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [start]})
    for share in (0.3, 0.6, 1):
        at = {axis: start[axis] + share * (end[axis] - start[axis]) for axis in "xy"}
        touch.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [at]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
