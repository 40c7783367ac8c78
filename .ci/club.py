"""A club's life on a real server, which .ci/deploy has booted: set-up, play, upgrades and a restore.

Its arguments are the number of the server's first process, and a folder for the screenshots.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.commands.web.phone import SCREEN, Phone

SITE = "https://club.test"
INSTALL = "bash /root/clone/deploy/install"
CURRENT = "readlink /opt/campaign-ledger/current"

INIT, KEPT = sys.argv[1], Path(sys.argv[2])
links = []


def on_server(script, status=0):
    print("#", script, flush=True)
    command = ["nsenter", "-at", INIT, "env", "-i", "-C", "/root", "PATH=/usr/local/sbin:/usr/sbin:/usr/bin"]
    done = subprocess.run(
        [*command, "bash", "-ec", script], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert done.returncode == status, done.stdout
    return done.stdout


def start_authority(home):
    """Both the server and the browser trust it."""
    on_server(
        "systemd-run -E PEBBLE_VA_NOSLEEP=1 -E PEBBLE_WFE_NONCEREJECT=0 pebble -config /etc/pebble.json"
    )
    trusted = "/usr/local/share/ca-certificates/pebble.crt"
    fetch = ["curl", "-sf", "--retry", "20", "--retry-connrefused", "https://localhost:15000/roots/0"]
    files = ["--cacert", f"{KEPT}/server/etc/pebble.crt", "-o", f"{KEPT}/server{trusted}"]
    subprocess.run(["nsenter", "-n", "-t", INIT, *fetch, *files], check=True)
    on_server("update-ca-certificates")
    (store := home / ".pki/nssdb").mkdir(parents=True)
    for words in (["-N", "--empty-password"], ["-A", "-n", "pebble", "-t", "C,,", "-i", files[-1]]):
        subprocess.run(["certutil", "-d", f"sql:{store}", *words], check=True)


def install(domain=""):
    printed = on_server(f"{INSTALL} {domain}")
    assert f"The host is ready at {SITE}/" in printed, printed
    links.append(printed.split()[-1])
    return links[-1]


def sign_in(browser, link):
    page = browser.new_context(locale="en-GB").new_page()
    page.goto(link)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url(lambda url: "/join/" not in url)
    assert all(cookie["secure"] and cookie["httpOnly"] for cookie in page.context.cookies())
    return page


def link_on(page):
    links.append(page.locator("#link").text_content().strip())
    assert links[-1].startswith(f"{SITE}/"), links[-1]
    return links[-1]


def pay(player, amount):
    player.look()
    player.page.locator("#order").fill(f"We give {amount} to Souricette.")
    with player.page.expect_navigation():
        player.page.locator("#order-form button").last.click()
    assert str(amount) in player.give()


def check_shown(page, campaign, amount):
    for path in ("chronicle", "public/entries"):
        assert page.goto(f"{campaign}/{path}").ok
        expect(page.locator("body")).to_contain_text(f"pay Souricette {amount}")


def play(browser, link):
    """Returns the pages of the keeper and a player, and the campaign's address."""
    keeper = sign_in(browser, link)
    keeper.get_by_label("A new referee's name").fill("Referee")
    keeper.get_by_role("button", name="Invite this referee").click()
    referee = sign_in(browser, link_on(keeper))
    referee.get_by_role("button", name="First war").click()
    referee.wait_for_url("**/desk/**")
    campaign, phones = referee.url.partition("/desk")[0], []
    for name in ("Bahamut", "Souricette"):
        referee.goto(f"{campaign}/desk/players")
        referee.locator(f"[name=invite][value={name}]").click()
        phones.append(Phone(browser.new_context(**SCREEN).new_page(), link_on(referee)))
    player, watcher = phones
    with watcher.page.expect_request("**/head?after=*"):
        watcher.look()
    pay(player, 17)
    expect(watcher.page.locator("#news")).to_contain_text("17")
    watcher.shot(KEPT / "player.png")
    check_shown(browser.new_page(), campaign, 17)

    referee.goto(f"{campaign}/desk/online")
    with referee.expect_download() as download:
        referee.get_by_role("link", name="Download a backup").click()
    download.value.save_as(backup := KEPT / "downloaded.backup")
    (large := KEPT / "large.backup").write_bytes(os.urandom(45 * 2**20))
    for file, shown in ((large, "#refusal"), (backup, "text=is ready to play on")):
        referee.goto(f"{SITE}/-/referee/start")
        referee.locator("#restore [type=file]").set_input_files(file)
        referee.get_by_role("button", name="Restore it").click()
        print(referee.locator(shown).inner_text())
        file.unlink()
    keeper.reload()
    keeper.screenshot(path=KEPT / "keeper.png", full_page=True)
    return keeper, player, campaign


def fail_to_upgrade(sabotage):
    state = f"{CURRENT}; ls /opt/campaign-ledger /var/lib/campaign-ledger; cat /etc/caddy/*"
    before = on_server(state)
    printed = on_server(f"rm -rf bad; cp -a clone bad; cd bad; {sabotage}; bash deploy/install", status=1)
    assert "The former version is kept" in printed, printed
    assert on_server(state) == before
    on_server(f"curl -fsS {SITE}/-/health")


def try_all(browser):
    assert "with sudo" in on_server(
        "cp -r clone/deploy /tmp; runuser -u nobody bash /tmp/deploy/install", status=1
    )
    taken = "systemd-run -u taken systemd-socket-activate -l 80 true; sleep 1"
    assert "uses port 80" in on_server(f"{taken}; {INSTALL} club.test", status=1)
    on_server("systemctl stop taken")
    keeper, player, campaign = play(browser, install("https://Club.test/"))

    before = on_server(CURRENT)
    install()
    assert on_server(CURRENT) != before
    on_server("test -s /var/backups/campaign-ledger/before-upgrade/first-war/ledger.db")
    assert "keeper's own site" in on_server("curl -s http://other.test")
    assert keeper.reload().ok
    pay(player, 19)

    fail_to_upgrade("echo 'not toml' >pyproject.toml")
    fail_to_upgrade("echo 'not { caddy' >>deploy/site.caddy")
    fail_to_upgrade("echo 'import shutil; shutil.rmtree(\"first-war\"); 1 / 0' >commands/main.py")
    check_shown(browser.new_page(), campaign, 19)

    on_server("systemctl kill -s KILL campaign-ledger")
    assert keeper.reload().ok

    # The server is lost, and a new one gets the backups, which have the orders up to the turn's end.
    on_server("systemctl stop campaign-ledger; systemctl show -P Result campaign-ledger | grep -x success")
    assert browser.new_page().goto(links[0]).status == 502
    as_host = "runuser -u campaign-ledger -- /opt/campaign-ledger/current/bin/campaign"
    on_server(f"cd /var/lib/campaign-ledger; {as_host} -C first-war order 'referee: end turn'")
    on_server("systemctl start campaign-ledger")
    on_server("until ls /var/lib/campaign-ledger/.host/backups/first-war/*-turn-2-*; do sleep 1; done")
    on_server("campaign-host backup; systemctl stop campaign-ledger; rm -r /var/lib/campaign-ledger")
    on_server(f"systemctl start campaign-ledger; curl -fsS {SITE}/-/health; campaign-host restore")
    check_shown(browser.new_page(), campaign, 19)
    pay(player, 23)
    assert sign_in(browser, links[1]).goto(f"{campaign}/desk/").ok
    links.append(on_server("campaign-host link").split()[-1])
    expect(sign_in(browser, links[-1]).locator("#referees")).to_contain_text("2 campaigns")

    logs = on_server("(journalctl -a -o export; grep -rah '' /var/log) | tr -cd '[:print:]'")
    assert "certificate obtained" in logs and "The host is at" in logs
    assert not [link for link in links if link.rpartition("/")[2] in logs]


with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
    start_authority(Path(home))
    flags = ["--host-resolver-rules=MAP club.test 198.51.100.1", "--disable-background-networking"]
    expect.set_options(timeout=30_000)
    environment = os.environ | {"HOME": home}
    try_all(playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags, env=environment))
print("All passed.")
