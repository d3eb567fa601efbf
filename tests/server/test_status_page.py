import asyncio
import shutil

from playwright.sync_api import sync_playwright

from tests.support.stand_ins import at_stage, hang_up, one_step, stand_ins


async def make_history(server):
    clients = await stand_ins(server, 12)
    for _ in range(5):
        await one_step(clients[:10])
    await one_step(clients[:10], dict.fromkeys(range(4), at_stage("upload", hang_up)))
    server.command("rollback")


def test_the_status_page_in_a_browser(start_server, tmp_path):
    server = start_server("--cohort", 10, training="")
    asyncio.run(make_history(server))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )
        page = browser.new_page(http_credentials={"username": "me", "password": server.password})
        problems = []
        page.on("console", lambda message: problems.append(message.text))
        page.goto(f"http://127.0.0.1:{server.port}/status")
        page.screenshot(path=tmp_path / "status.png", full_page=True)
        assert page.inner_text("#activity") == "0 of 10 clients ready"
        assert (page.inner_text("#released"), page.inner_text("#clients")) == ("4", "12")
        assert page.get_by_role("img", name="Quality").locator("circle").count() == 5
        assert "6 of 10 members remained" in page.inner_text("#steps")
        assert page.locator("#versions tr").nth(1).inner_text().endswith("Rolled back")
        assert not problems
