import os
from secrets import token_hex

import pytest

pytest.register_assert_rewrite("tests.ledger.store.support", "tests.ledger.store.processes")


@pytest.fixture
def postgres(monkeypatch, tmp_path):
    """The address of an empty schema on the test server, whose password is in the environment."""
    server = os.environ.get("CAMPAIGN_TEST_POSTGRES")
    if not server:
        pytest.skip("there is no PostgreSQL test server: `make test-all` starts one")
    import psycopg

    monkeypatch.setenv("PGPASSWORD", os.environ["CAMPAIGN_TEST_POSTGRES_PASSWORD"])
    monkeypatch.setenv("PGPASSFILE", str(tmp_path / "pgpass"))
    monkeypatch.delenv("POSTGRES_PASSWORD", raising=False)
    schema = f"test_{token_hex(6)}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE SCHEMA {schema}")
        yield f"{server}?options=-csearch_path%3D{schema}"
        connection.execute(f"DROP SCHEMA {schema} CASCADE")


@pytest.fixture(params=["sqlite", "postgresql"])
def store(request):
    """The options that choose each kind of store."""
    return ["--store", request.getfixturevalue("postgres")] if request.param == "postgresql" else []


@pytest.fixture
def either(cli, store):
    """A first-war campaign that has just opened, in each kind of store."""
    cli("new", cli.folder, "--example", "first-war", *store)
    return cli
