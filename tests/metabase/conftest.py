import pytest


@pytest.fixture
def folder(tmp_path, make_loans):
    (folder := tmp_path / "tables").mkdir()
    make_loans(60, 1).to_csv(folder / "007.csv", index=False)
    make_loans(80, 2).to_excel(folder / "NA.xlsx", index=False)
    return folder


@pytest.fixture
def out(tmp_path):
    return tmp_path / "base"
