"""Drives the console in a headless Chromium, as a person would. A plugin for the suites here."""

import os
import shutil

import pytest
from conftest import HOST, wait_until
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

ARGUMENTS = [
    "--headless",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--window-size=1280,1000",
    # Chromium's own services must reach nothing beyond the server under test.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}",
]
SHOWN = "[...document.querySelectorAll(arguments[0])].filter((each) => each.checkVisibility())"


def program(name):
    path = shutil.which(name)
    assert path, f"{name} is not on the PATH"
    return path


def start_chromium(home, *more_arguments):
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    options.ignore_local_proxy_environment_variables()
    for argument in [*ARGUMENTS, *more_arguments]:
        options.add_argument(argument)
    service = Service(program("chromedriver"), env={**os.environ, "HOME": str(home)})
    return webdriver.Chrome(service=service, options=options)


class Page:
    """The console in the current tab. Selectors see only what is on show."""

    def __init__(self, driver, downloads):
        self.driver = driver
        self.downloads = downloads
        self.command("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(downloads))
        # The clipboard serves only a page that has the focus.
        self.command("Emulation.setFocusEmulationEnabled", enabled=True)

    def command(self, name, **parameters):
        return self.driver.execute_cdp_cmd(name, parameters)

    def script(self, source, *arguments):
        return self.driver.execute_script(source, *arguments)

    def open(self, server, fragment=""):
        self.driver.get("about:blank")
        self.driver.get(f"{server.url}/{fragment}")
        self.wait_for("nav, #sign-in, .problem")
        self.settle()

    def all(self, selector):
        return self.script(f"return {SHOWN}", selector)

    def texts(self, selector):
        return self.script(f"return {SHOWN}.map((each) => each.textContent)", selector)

    def text(self, selector):
        (only,) = wait_until(lambda: self.texts(selector), f"the page shows {selector}")
        return only

    def rows(self, selector=".rows"):
        cells = "(row) => [...row.cells].map((cell) => cell.textContent)"
        return self.script(f"return {SHOWN}.map({cells})", f"{selector} tbody tr:not(.details)")

    def wait_for(self, selector):
        return wait_until(lambda: self.all(selector), f"the page shows {selector}")[0]

    def wait_for_text(self, selector, part):
        def has_it():
            return any(part in text for text in self.texts(selector))

        wait_until(has_it, f"{selector} has {part!r}")

    def settle(self):
        wait_until(lambda: not self.all("[aria-busy]"), "no request is running")

    @property
    def focused(self):
        return self.driver.switch_to.active_element

    def click(self, label):
        def find():
            path = f"//*[self::button or self::a][normalize-space() = '{label}']"
            return [one for one in self.driver.find_elements(By.XPATH, path) if one.is_displayed()]

        wait_until(find, f"the page offers {label!r}")[0].click()

    def press(self, *keys, holding=None):
        actions = ActionChains(self.driver)
        if holding:
            actions.key_down(holding).send_keys(*keys).key_up(holding).perform()
        else:
            actions.send_keys(*keys).perform()

    def paste(self, text):
        permissions = ["clipboardReadWrite", "clipboardSanitizedWrite"]
        self.command("Browser.grantPermissions", permissions=permissions)
        self.script("return navigator.clipboard.writeText(arguments[0])", text)
        self.press("v", holding=Keys.CONTROL)
        self.settle()

    def drop(self, *paths):
        data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
        for step in ["dragEnter", "dragOver", "drop"]:
            self.command("Input.dispatchDragEvent", type=step, x=400, y=400, data=data)

    def start_sql(self, statement):
        self.wait_for("#sql-editor").click()
        self.press("a", holding=Keys.CONTROL)
        # ChromeDriver cannot type characters beyond U+FFFF.
        self.command("Input.insertText", text=statement)
        self.press(Keys.ENTER, holding=Keys.CONTROL)

    def run_sql(self, statement):
        self.start_sql(statement)
        self.settle()

    def download(self, label, file_name):
        self.click(label)
        path = self.downloads / file_name
        wait_until(lambda: path.exists() and path.stat().st_size, f"{file_name} is saved")
        return path.read_bytes()

    def funnel(self):
        """The partitions that each step has left."""
        return [int(count) for count in self.texts(".funnel li strong")]

    def faults(self):
        """What Chromium has logged since the last call, violations of the policy included."""

        def is_refused_request(entry):
            url = entry["message"].split()[0]
            return entry["source"] == "network" and (url.endswith("/query") or "/ingest/" in url)

        return [entry for entry in self.driver.get_log("browser") if not is_refused_request(entry)]


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    try:
        driver = start_chromium(home, *(["--no-sandbox"] if os.geteuid() == 0 else []))
    except WebDriverException:
        # The sandbox needs user namespaces, which a chroot and many containers deny.
        driver = start_chromium(home, "--no-sandbox")
    yield driver
    driver.quit()


@pytest.fixture
def page(chromium, tmp_path):
    """A new tab. The test fails if Chromium logs an error or a warning meanwhile."""
    first_tab = chromium.current_window_handle
    chromium.switch_to.new_window("tab")
    page = Page(chromium, tmp_path / "downloads")
    yield page

    faults = page.faults()
    for tab in set(chromium.window_handles) - {first_tab}:
        chromium.switch_to.window(tab)
        # A later server may be given the same port, and so the same storage.
        page.script("if (location.protocol === 'http:') localStorage.clear()")
        chromium.close()
    chromium.switch_to.window(first_tab)
    assert faults == []
