from playwright.sync_api import expect


def test_the_home_page_leads_to_the_tables(war, serve, page):
    page.goto(serve(war.folder))
    page.get_by_role("link", name="Data", exact=True).click()
    expect(page.get_by_role("link", name="promises", exact=True)).to_be_visible()
