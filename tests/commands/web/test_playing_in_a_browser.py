from playwright.sync_api import expect


def test_a_player_gives_an_order_and_is_refused_as_another(site, new_page):
    page = new_page(viewport={"width": 375, "height": 700}, java_script_enabled=False)
    link, referrers = site.link("Bahamut"), []
    page.on("request", lambda request: referrers.append(request.headers.get("referer", "")))
    page.goto(link)
    page.get_by_role("button", name="Sign in and play").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("You play Bahamut")
    assert page.url == f"{site.address}/play"

    page.get_by_role("textbox").fill("pay Souricette 5")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#preview")).to_contain_text("Bahamut pays Souricette 5 UM")
    assert site.entries == 1
    page.get_by_role("button", name="Give the order").dblclick()
    expect(page.locator("#receipt")).to_contain_text("entry 2")
    expect(page.locator("#brief")).to_contain_text("Treasury 95 UM")
    page.reload()

    page.get_by_role("textbox").fill("Souricette: pay Bahamut 50")
    page.get_by_role("button", name="Give the order").click()
    expect(page.get_by_role("alert")).to_contain_text("this one is given by Souricette")
    assert site.entries == 2
    assert page.evaluate("document.documentElement.scrollWidth") <= 375

    page.get_by_role("button", name="Sign out").click()
    page.get_by_role("link", name="Play", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("You are not signed in")
    page.goto(f"{link}x")
    page.get_by_role("link", name="Back to the overview").click()
    assert not any("/join/" in referrer for referrer in referrers)
