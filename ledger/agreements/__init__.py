"""Agreements and promises (N27–N34), for any game whose state is an `AgreementState`.

Such a game has `topics.TOPICS` among its own, subclasses `Propose` with its clauses, calls `expire_terms`
when a turn ends and `disclose_all` when the campaign does.
"""
