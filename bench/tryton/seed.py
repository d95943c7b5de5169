"""Usage: seed.py CONFIG INVOICE_COUNT. Fills an empty database with posted supplier invoices, whose ids count from 1."""

import sys
from datetime import date
from decimal import Decimal

from proteus import Model, config

config.set_trytond("sqlite:///bench", config_file=sys.argv[1])

# These modules need the connection when they are imported.
from trytond.modules.account.tests import tools as account_tools
from trytond.modules.account_invoice.tests import tools as invoice_tools
from trytond.modules.company.tests import tools as company_tools
from trytond.modules.currency.tests import tools as currency_tools


def create_record(model_name: str, **values: object) -> Model:
    record = Model.get(model_name)(**values)
    record.save()
    return record


def open_books() -> dict[str, Model]:
    """Returns the accounts by their role."""
    company_tools.create_company(currency=currency_tools.get_currency("EUR"))
    account_tools.create_chart()
    year = account_tools.create_fiscalyear()
    invoice_tools.set_fiscalyear_invoice_sequences(year).click("create_period")
    accounts = account_tools.get_accounts()
    create_record(
        "account.invoice.payment.method",
        name="Wire",
        journal=Model.get("account.journal").find([("type", "=", "cash")])[0],
        debit_account=accounts["cash"],
        credit_account=accounts["cash"],
    )
    return accounts


def post_invoices(count: int, expense_account: Model) -> None:
    supplier = create_record("party.party", name="Kiln Ceramics")
    for number in range(1, count + 1):
        invoice = Model.get("account.invoice")(
            type="in", party=supplier, reference=f"KC-{number}", invoice_date=date.today()
        )
        invoice.lines.new(
            account=expense_account, quantity=number, unit_price=Decimal("18.40")
        )
        invoice.click("post")


def skip_setup_wizard() -> None:
    """The client would otherwise open that wizard at each sign-in."""
    item_model = Model.get("ir.module.config_wizard.item")
    item_ids = [item.id for item in item_model.find()]
    item_model.write(item_ids, {"state": "done"}, config.get_config().context)


post_invoices(int(sys.argv[2]), open_books()["expense"])
skip_setup_wizard()
