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
