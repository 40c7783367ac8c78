from projections.reports.document import listed
from projections.reports.reporter import Reporter


class RaceReporter(Reporter):
    def changes(self, period):
        return [listed("Runs", period.told("runner.ran"))]


REPORTER = RaceReporter
