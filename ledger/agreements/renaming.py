"""Giving a public agreement a new name. Its former names still lead to it, and no other may take them."""

from typing import Annotated

from ledger.agreements.book import AgreementState
from ledger.agreements.forming import AgreementName
from ledger.core.act import Act
from ledger.core.model import Event, Order
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.language.slots import NewName


class AgreementRenamed(Event):
    TYPE = "agreement.renamed"
    old: str
    agreement: str  # its new name

    def apply(self, state: AgreementState) -> None:
        state.rename_agreement(self.old, self.agreement)

    def tell(self) -> str:
        return _("The agreement “{old}” is now called “{new}”.", old=self.old, new=self.agreement)


class RenameAgreement(Order):
    VERB = "rename agreement"
    ENGLISH = ("rename (the) agreement|treaty|alliance|contract {name} to|as {new_name}",)
    FRENCH = (
        "renomme|renommer|rebaptise|rebaptiser (le|l') accord|traité|alliance|contrat {name} en {new_name}",
    )
    HELP = N_("Give a public agreement a new name. Its former names still work in orders and links.")
    EXAMPLE = 'referee: rename agreement Concord to "Long Peace"'
    RULE = "N27"
    GIVEN_BY = "referee"
    name: AgreementName
    new_name: Annotated[str, NewName(N_("NAME"))]

    def decide(self, state: AgreementState, act: Act) -> None:
        # Secret agreements are not looked at: their names are as unknown, and as free, as any other.
        book = state.agreements
        agreement = book[self.name]
        is_anothers = book.is_taken(self.new_name) and book[self.new_name] is not agreement
        if is_anothers or self.new_name == agreement.name:
            raise Refusal(_("The name “{name}” is already taken.", name=self.new_name))
        act.emit(AgreementRenamed(old=agreement.name, agreement=self.new_name))
