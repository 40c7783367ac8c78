from projections.site.page import Page


def standings(visit):
    return {"runners": visit.rows("SELECT * FROM runners")}


def runner(visit):
    return visit.render("race_view/runner.html", runner=visit.named_row("runners"))


PAGES = [Page("runner", runner, named=True)]
