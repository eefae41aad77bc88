import pytest


@pytest.fixture
def reasons(nitrate, write):
    def of(content):
        shown = nitrate("status", write(content), "--as-of", "2026-01-04", "--format", "csv")
        return {row["tank"]: row["reasons"] for row in shown.rows}

    return of
