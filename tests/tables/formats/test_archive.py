import bz2
import gzip
import io
import pickle
import zipfile

import pytest

from metarec import InputError
from metarec.tables.formats import archive
from metarec.tables.formats.source import named_file, read_cells

TABLE = b"a,b\n" + b"1,x\n2,y\n" * 20


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        for name, file in files.items():
            packed.writestr(name, file)
    return content.getvalue()


def test_the_main_table_of_a_zip_is_read_and_the_others_can_be_chosen():
    content = zipped(
        {
            "README.txt": TABLE * 9,
            "__MACOSX/._train.csv": TABLE,
            "codes.csv": b"code\n1\n",
            "set/test.csv": TABLE.replace(b"b", b"c"),
            "set/train.csv": TABLE,
        }
    )
    reading = read_cells(content)

    assert (reading.sheet, list(reading.cells)) == ("set/train.csv", ["a", "b"])
    assert set(reading.sheets) == {"codes.csv", "set/test.csv", "set/train.csv"}
    assert reading.findings[0].kind == "several_sheets"
    assert list(read_cells(content, sheet="set/test.csv").cells) == ["a", "c"]
    with pytest.raises(InputError, match=r"Did you mean “set/test\.csv”"):
        read_cells(content, sheet="test.csv")


def test_any_format_can_be_packed(loans):
    loans.to_excel(book := io.BytesIO(), sheet_name="Loans", index=False)
    lines = gzip.compress(loans.to_json(orient="records", lines=True).encode())

    assert read_cells(named_file("t.jsonl.gz", lines)).cells.shape == loans.shape
    assert read_cells(zipped({"t.xlsx": book.getvalue()}), sheet="Loans").cells.shape == loans.shape


def test_unpacking_is_bounded(monkeypatch):
    monkeypatch.setattr(archive, "MAX_MEGABYTES", 1)
    monkeypatch.setattr(archive, "MAX_BYTES", 2**20)
    large = TABLE * 10_000

    for content in (gzip.compress(large), zipped({"t.csv": large})):
        with pytest.raises(InputError, match="unpacks to more than the limit of 1 MB"):
            read_cells(content)


UNREAD = {
    "a Word document": zipped({"[Content_Types].xml": "", "word/document.xml": ""}),
    "is a Word document": b"\xd0\xcf\x11\xe0" + "WordDocument".ljust(32, "\0").encode("utf-16-le"),
    "password": b"\xd0\xcf\x11\xe0" + "EncryptedPackage".ljust(32, "\0").encode("utf-16-le"),
    "Apple Numbers": zipped({"Index/Document.iwa": ""}),
    "only “cat.jpg”, and no table": zipped({"cat.jpg": ""}),
    "holds a gzip archive in turn": gzip.compress(gzip.compress(TABLE)),
    "bzip2": bz2.compress(TABLE),
    "R data": gzip.compress(b"RDX3\nX\n\0\0\0\3"),
    "SQLite": b"SQLite format 3\0",
    "pickle": pickle.dumps([1]),
}


@pytest.mark.parametrize("cause", UNREAD)
def test_what_is_not_read_is_named_truly(cause):
    with pytest.raises(InputError, match=cause):
        read_cells(UNREAD[cause])
