"""How quickly the web page answers while a long document is reviewed. It needs `chromium` on the PATH.

    python -m benchmarks.page --sentences 5000

The translation is made up, so that only the page is timed. An action is timed from its start to the end of the next
frame. A frame comes every 17 ms at best. The CPU time is that of the page's main thread, for one action.
"""

import argparse
import json
import shutil
import time
from collections.abc import Iterator
from statistics import median

from playwright.sync_api import CDPSession, Page, sync_playwright

from benchmarks.server import serving

ROUNDS = 40
# Resolves when the frame after the next key press, or after a scroll, has been drawn.
FRAME = "start => new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now() - start))))"
AFTER_KEY = f"""() => {{
    const timed = done => event => done(({FRAME})(event.timeStamp));
    window.lag = new Promise(done => addEventListener("keydown", timed(done), {{once: true, capture: true}}));
}}"""
SCROLL = f"""() => new Promise(done => requestAnimationFrame(() => setTimeout(() => {{
    const start = performance.now();
    scrollBy(0, 600);
    done(({FRAME})(start));
}})))"""


def stream(count: int) -> Iterator[dict[str, object]]:
    """One sentence in ten has a doubt."""
    for number in range(count):
        doubt = {"kind": "meaning", "message": "Check “Ventil”.", "source": [[4, 9]], "translation": [[4, 10]]}
        doubts = [doubt] * (number % 10 == 5)
        yield {
            "source": f"The valve {number} must be checked for leaks before the pump is started for the first time.",
            "translation": f"Das Ventil {number} muss vor dem ersten Start der Pumpe auf Dichtheit geprüft werden.",
            "context": [],
            "warnings": [own["message"] for own in doubts],
            "doubts": doubts,
        }
    yield {"translation": "", "target_lang": "de", "model": "none", "usage": {}}


def key_lag(page: Page, key: str) -> float:
    page.evaluate(AFTER_KEY)
    page.keyboard.press(key)
    return float(page.evaluate("lag"))


def until_shown(page: Page) -> float:
    started = time.perf_counter()
    page.locator("#translate").click()
    page.locator("#download:enabled").wait_for()
    page.evaluate(FRAME, 0)
    return 1000 * (time.perf_counter() - started)


def cpu_seconds(tools: CDPSession) -> float:
    metrics = tools.send("Performance.getMetrics")["metrics"]
    return next(float(metric["value"]) for metric in metrics if metric["name"] == "ThreadTime")


def measure(page: Page, count: int) -> Iterator[tuple[str, list[float]]]:
    body = "".join(json.dumps(line) + "\n" for line in stream(count))
    page.route("**/translate_document", lambda route: route.fulfill(body=body))
    page.locator("#text").fill("A text.")
    yield "Show the translation", [until_shown(page)]
    yield "Scroll by 600 pixels", [page.evaluate(SCROLL) for _ in range(5 * ROUNDS)]
    yield "Go to the next doubt", [key_lag(page, "n") for _ in range(ROUNDS)]
    page.keyboard.press("End")
    page.keyboard.press("Enter")
    yield "Type a letter", [key_lag(page, "x") for _ in range(ROUNDS)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="en-de", help="any model; it translates nothing")
    parser.add_argument("--sentences", type=int, default=5000)
    arguments = parser.parse_args()
    with serving([arguments.model], 1) as server, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"http://{server.address}/")
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable")
        spent = cpu_seconds(tools)
        print("| Action | Median ms | Worst ms | CPU ms |\n|---|--:|--:|--:|")
        for action, times in measure(page, arguments.sentences):
            before, spent = spent, cpu_seconds(tools)
            cpu = 1000 * (spent - before) / len(times)
            print(f"| {action} | {median(times):.0f} | {max(times):.0f} | {cpu:.0f} |")


if __name__ == "__main__":
    main()
