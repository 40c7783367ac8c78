"""What a chat shows of a link, and what a browser keeps."""

import html
import re


def preview(markup):
    tags = re.findall(r'property="og:(\w+)" content="([^"]*)"', markup)
    return {name: html.unescape(content) for name, content in tags}


def test_a_public_page_shows_its_title_a_line_and_the_map_of_its_moment(site):
    site.orders('Bahamut: declare "Fear <us> & flee"', "Bahamut: pay Souricette 5")
    visitor = site.visitor()
    for path, entry in (
        ("/", 3),
        ("/promises", 3),
        ("/nation/Bahamut", 3),
        ("/map?at=1", 1),
        ("/entry/2", 2),
    ):
        shown = preview(visitor.get(path).text)
        assert shown["title"].endswith(site.ledgers[-1].opened.name) and shown["description"]
        assert (shown["url"], shown["image"]) == (site.address + path, f"{site.address}/map.png?at={entry}")
    assert shown["title"].startswith("Entry 2") and "Fear <us> & flee" in shown["description"]


def test_a_private_page_shows_no_more_than_the_overview(site):
    overview = preview(site.visitor().get("/").text)
    del overview["url"]
    overview["description"] = "The map, the story and the standings of First war."
    assert preview(site.visitor().get(site.link("Bahamut")).text) == overview
    assert preview(site.player("Bahamut").get("/play?draft=mine").text) == overview


def test_a_published_page_has_whole_addresses(war, tmp_path):
    war("publish", tmp_path / "site", "--url", "https://club.example/war/")
    shown = preview((tmp_path / "site/nation/Bahamut.html").read_text(encoding="utf-8"))
    assert shown["url"] == "https://club.example/war/nation/Bahamut.html"
    assert shown["image"] == "https://club.example/war/map.png"


def test_a_browser_keeps_the_files_that_a_page_names(site):
    visitor = site.visitor()
    files = re.findall(r'"(/static/[^"]+)"', visitor.get("/map").text)
    assert files and all("immutable" in visitor.get(file).headers["cache-control"] for file in files)
    assert visitor.get("/static/site.css").headers["cache-control"] == "no-cache"


def test_a_kept_page_is_never_stale(site):
    visitor = site.visitor()

    def crosses():
        return [visitor.get(path).text.count("Bahamut broke a promise") > 0 for path in ("/", "/promises")]

    site.orders('Bahamut: propose treaty Vow with Souricette: Bahamut swears to Souricette "a song"')
    site.orders("Souricette: sign Vow")
    assert crosses() == crosses() == [False, False]
    site.orders("Bahamut: admit Vow clause 1")
    assert crosses() == crosses() == [True, True]
    site.orders("referee: rename Bahamut to Dragon")
    assert all("Dragon broke a promise" in visitor.get(path).text for path in ("/", "/promises"))
    for _entry in range(2):
        site.cli("void", "--because", "a slip")
    assert crosses() == [False, False] and "broke a promise" not in visitor.get("/promises").text


def test_a_nation_s_kept_row_follows_its_treasury_and_its_seat(site):
    visitor = site.visitor()

    def row():
        return re.search(r'(?s)<th scope="row"><a[^>]*>Bahamut<.*?</tr>', visitor.get("/").text)[0]

    assert ">100<" in row() and "vacant" not in row()
    site.orders("Bahamut: pay Souricette 7")
    assert ">93<" in row()
    site.orders('referee: vacate Bahamut because "no news"')
    assert "vacant" in row()
