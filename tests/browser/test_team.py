"""One server and several people, directly and through nginx."""

import re
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.acts import answer, counts, upload
from tests.browser.team import sees_rows, write_team_file
from tests.rig.hosting import ROOT, streamlit_run
from tests.rig.stage import HOST, drag, field, free_port, serve, watched_page
from tests.rig.waiting import until, watch_traffic


@pytest.fixture(scope="module")
def team_file(tmp_path_factory):
    return write_team_file(tmp_path_factory.mktemp("team"))


@pytest.fixture(scope="module")
def team(team_file):
    flags = "--title", "March model", "--threshold", "0.4"
    with serve(team_file, *flags, env={"CUTLINE_HOSTS": "team-box"}) as running:
        yield running


def test_two_uploads_of_one_name_and_size_stay_with_their_senders(browser, server):
    files = [
        b"label,score\n1,0.9\n1,0.8\n0,0.2\n0,0.1\n",
        b"label,score\n1,0.9\n1,0.3\n0,0.7\n0,0.6\n",
    ]
    assert len(files[0]) == len(files[1])
    with watched_page(browser) as first, watched_page(browser) as second:
        for page, file in zip((first, second), files, strict=True):
            page.goto(server.url)
            upload(page, file, "same.csv")
            expect(answer(page)).to_contain_text("of 4 cases")
        for page, wanted in ((first, "Flags 2 of 4"), (second, "Flags 3 of 4")):
            page.get_by_role("link", name="Share").click()
            with page.expect_download() as saved:
                page.get_by_role("button", name="Download the brief").click()
            brief = Path(saved.value.path()).read_text(encoding="utf-8")
            assert f"It {wanted.lower().removesuffix(' of 4')} cases" in brief
            page.get_by_role("link", name="Results").click()
            expect(answer(page)).to_contain_text(wanted)
        second.goto(link := first.url)
        expect(answer(second)).to_contain_text("Flags 3 of 4")
    with watched_page(browser) as third:
        third.goto(link)
        expect(third.get_by_text("Upload the file to see the same view")).to_be_visible()
        expect(third.get_by_text("same.csv")).to_have_count(0)


def test_each_viewer_has_their_own_threshold_and_the_owner_sees_the_rows(browser, team):
    with watched_page(browser) as first, watched_page(browser) as second:
        first.goto(team.url)
        drag(first, 0.9)
        first.mouse.up()
        first.wait_for_url(re.compile("threshold="))
        second.goto(team.url)
        expect(second.get_by_role("heading", name="March model")).to_be_visible()
        assert field(second, "threshold") == 0.4 != field(first, "threshold")
        assert sees_rows(second)


def test_a_viewer_who_comes_by_the_machines_name_can_upload_and_sees_no_rows(browser, team):
    flags = ["--disable-gpu", f"--host-resolver-rules=MAP team-box {HOST}, MAP * ~NOTFOUND"]
    path = shutil.which("chromium")
    with browser.browser_type.launch(executable_path=path, args=flags) as colleague:
        watch_traffic(page := colleague.new_page())
        page.goto(team.url.replace(HOST, "team-box"))
        assert counts(page) == {"tp": 10, "fp": 20, "fn": 10, "tn": 20}
        assert not sees_rows(page)
        page.get_by_role("link", name="Results").click()
        upload(page, b"label,score\n1,0.9\n0,0.1\n")
        expect(answer(page)).to_contain_text("Flags 1 of 2")


@contextmanager
def nginx(folder, app_port):
    """With the documented configuration, changed only in its ports and its folder."""
    manual = (ROOT / "docs" / "online.md").read_text(encoding="utf-8")
    port, block = free_port(), re.search(r"(?s)```nginx\n(.*?)```", manual)[1]
    block = block.replace("listen 443", f"listen {HOST}:{port}").replace(":8501", f":{app_port}")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = " ".join(f"{each}_temp_path {folder}/{each};" for each in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}\n"
        f"http {{ access_log off; {temporary}\n{block.replace('/etc/nginx', str(folder))}}}"
    )
    (folder / "cutline.htpasswd").write_text("reader:{PLAIN}for-this-test\n")
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost"
    files = "-keyout cutline.key -out cutline.crt"
    subprocess.run(["openssl", *f"{request} {files}".split()], cwd=folder, check=True)
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    process = subprocess.Popen([program, "-e", "stderr", "-c", folder / "nginx.conf"])

    def is_listening():
        with socket.socket() as probe:
            return not probe.connect_ex((HOST, port))

    try:
        until(lambda: process.poll() is not None or is_listening())
        yield f"https://{HOST}:{port}"
    finally:
        process.terminate()
        process.wait()


def test_the_app_works_behind_nginx_as_the_docs_configure_it(browser, team_file, tmp_path):
    login = {"username": "reader", "password": "for-this-test"}
    with (
        serve(team_file, "--base-path", "/cutline") as app,
        nginx(tmp_path, re.search(r":(\d+)", app.url)[1]) as proxy,
        watched_page(browser, ignore_https_errors=True) as stranger,
        watched_page(browser, ignore_https_errors=True, http_credentials=login) as page,
    ):
        assert stranger.request.get(f"{proxy}/cutline/").status == 401
        page.goto(f"{proxy}/cutline")
        expect(page.locator(".cl-overlay:visible")).to_have_count(3)
        assert not sees_rows(page)
        expect(page.get_by_text(f"{proxy}/cutline/", exact=True)).to_be_visible()
        # Larger than nginx allows unless told.
        upload(page, b"label,score\n" + b"1,0.9\n0,0.1\n" * 100_000)
        with page.expect_download() as saved:
            page.get_by_role("button", name="Rows with their outcomes").click()
        assert Path(saved.value.path()).read_bytes().count(b"Caught") == 100_000
        page.get_by_role("link", name="Results").click()
        drag(page, 0)
        page.mouse.up()
        page.wait_for_url(re.compile(r"/cutline/?\?.*threshold="))
        assert counts(page) == {"tp": 100_000, "fp": 100_000, "fn": 0, "tn": 0}


@pytest.mark.thorough
def test_streamlit_can_run_the_checkout_as_a_hosting_service_would(page):
    with streamlit_run() as app:
        page.goto(app.url)
        expect(page.locator(".cl-overlay:visible")).to_have_count(3)
        expect(answer(page)).to_contain_text("5,000 emails")
