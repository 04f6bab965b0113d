"""Take docs/images/failed-wiki-task.png: a sweep with Redmine down, as the Prefect UI of `serve` shows it."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from lessonflow.deployments import servers
from lessonflow.deployments.tether import free_port

IMAGE = Path(__file__).resolve().parents[1] / "docs/images/failed-wiki-task.png"
LESSONFLOW = [sys.executable, "-m", "lessonflow"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(HOME=folder, LESSONFLOW_HOME=folder, LESSONFLOW_WIKI__KIND="redmine")
        redmine = {"URL": f"http://127.0.0.1:{free_port()}", "API_KEY": "unused", "PROJECT": "shop"}
        os.environ.update({f"LESSONFLOW_REDMINE__{name}": value for name, value in redmine.items()})
        subprocess.run(["git", "init", "-q", f"{folder}/shop"], check=True)
        os.chdir(f"{folder}/shop")
        subprocess.run([*LESSONFLOW, "log", "Installed with npm", "--fix", "Use pnpm"], check=True)
        run = json.loads(subprocess.check_output([*LESSONFLOW, "sweep", "--json"]))
        port = free_port()
        with subprocess.Popen([*LESSONFLOW, "serve", "--port", str(port)]) as serve:
            try:
                while serve.poll() is None and not servers.is_up(port):
                    time.sleep(0.2)
                photograph(f"http://127.0.0.1:{port}/v2", run["id"])
            finally:
                serve.terminate()


def photograph(ui: str, run_id: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 786})
        page.goto(ui)
        page.locator("input[type=password]").fill(servers.password())
        page.keyboard.press("Enter")
        page.get_by_text("Dashboard").first.wait_for()
        page.goto(f"{ui}/runs/flow-run/{run_id}")
        for shown, wanted in (("Level: All", "Error"), ("Oldest to newest", "Newest to oldest")):
            page.get_by_text(shown).click()
            page.get_by_role("option", name=wanted).click()
        page.get_by_text("write-lessons gave up").wait_for()
        page.wait_for_timeout(3_000)  # The graph is drawn on a canvas, and says nothing when it is done.
        page.screenshot(path=IMAGE)


if __name__ == "__main__":
    main()
