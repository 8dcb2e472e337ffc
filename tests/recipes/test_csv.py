"""count_csv and read_table, on files as people save them."""

import csv
import gzip
import io
import tracemalloc

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix

from fourfold import Confusion
from fourfold.recipes import count_csv, read_table
from fourfold.recipes.tables import delimited

CLEAN = "id,actual,predicted\n1,NA,NA\n2,01,1\n3,#x,é\n#4,01,01\n"
COLUMNS = ["actual", "predicted"]
LABELS = ["NA", "01", "1", "#x", "é"]
CASES = {"actual": ["NA", "01", "#x", "01"], "predicted": ["NA", "1", "é", "01"]}
EXPECTED = Confusion.from_labels(*CASES.values(), labels=LABELS)


def short(value):
    return ascii(value)[:40]


@pytest.fixture
def save(tmp_path):
    def saved(content, name="run[1].csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return saved


@pytest.fixture(params=["count_csv", "read_table"])
def count(request, save):
    """Each call's way to the counts. read_table is not told the classes."""

    def counted(content, columns=COLUMNS, **options):
        path = save(content) if isinstance(content, str | bytes) else content
        if request.param == "count_csv":
            return count_csv(path, columns, labels=LABELS, **options)
        table = read_table(path, columns, **options)
        return Confusion.from_labels(*(table[name] for name in columns), labels=LABELS)

    return counted


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r", 2),
        CLEAN.replace(",", ";").replace("\n", "\na, b, c, d", 4),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace("\n2", "\n" * 25_000 + "2"),
        CLEAN.replace("\n2", "\n" + "long text " * 20_000),
        CLEAN.replace("\n2", '\n"two\nlines, of text"'),
        CLEAN.replace("id", '"case\nnumber"'),
        CLEAN.replace("é", "e\u0301"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", ", ").replace("01", '"01"'),
        CLEAN.replace("\n2", "\n\n,,\n  \n2") + ",,\n\n",
        CLEAN.replace("\n1", "\n'tis").replace("\n3", "\ndogs'"),
        CLEAN.replace("\n", ",\n").replace(",\n", "\n", 1),
        CLEAN.replace("\n", ",\n", 1),
        CLEAN.replace("actual,predicted", "ACTUAL,Predicted"),
        "\n" + CLEAN,
        "Model results\n" + CLEAN,
        "Model results,,\nRun,7,final\n,,\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
    ],
    ids=short,
)
def test_a_file_is_read_as_people_save_it(count, text):
    assert count(text) == EXPECTED


@pytest.mark.parametrize(
    ("content", "advice", "fix"),
    [
        (CLEAN.replace(",", ":"), "sep=", {"sep": ":"}),
        (CLEAN.encode("cp1252"), "encoding='cp1252'", {"encoding": "cp1252"}),
        (CLEAN.encode("utf-16"), "encoding='utf-16'", {"encoding": "utf-16"}),
        (CLEAN.replace("actual", "y"), "columns=", {"columns": ("y", "predicted")}),
        (CLEAN.partition("\n")[2], "header=False", {"header": False, "columns": (1, 2)}),
        (CLEAN + "Total,60,30\n", "row 6 .* totals.* skipfooter=1", {"skipfooter": 1}),
        (CLEAN + "Grand total:,,\n,,\n", "skipfooter=1", {"skipfooter": 1}),
        (CLEAN + "\nExported on Monday\n", "skipfooter=", {"skipfooter": 1}),
        ("e.g.,01,NA\n" + CLEAN, "skiprows=1", {"skiprows": 1}),
        (CLEAN.replace("\n2", '\n"a,\\"b,\\" c"'), "escapechar", {"escapechar": "\\"}),
        (CLEAN.replace("\n2", '\n"a, b, c\nd"'), "multiline=True", {"multiline": True}),
        (CLEAN.replace("\n2", '\n"'), "QUOTE_NONE", {"quoting": csv.QUOTE_NONE}),
        (
            CLEAN.replace(",", "\t").replace("\n1", '\n"').replace("\n3", '\n"'),
            "rows 2 to 4 .*QUOTE_NONE",
            {"quoting": csv.QUOTE_NONE},
        ),
    ],
    ids=short,
)
def test_following_an_errors_advice_gives_the_right_counts(count, content, advice, fix):
    with pytest.raises(ValueError, match=advice):
        count(content)
    assert count(content, **fix) == EXPECTED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no rows"),
        ("actual,predicted\n\n", "no rows"),
        (CLEAN.replace("id", "actual"), "more than once"),
        (CLEAN + "5,NA\n", "row 6 has 2 cell"),
        (CLEAN + "5,NA,NA,NA\n", "row 6 has 4 cell"),
        (CLEAN + '5,NA,"NA\n', "row 6 is never closed"),
        (CLEAN + CLEAN, "row 6"),
        ("0,01,NA\n" + CLEAN, "move the header"),
    ],
    ids=short,
)
def test_a_faulty_file_is_refused_with_the_cause(count, content, cause):
    with pytest.raises(ValueError, match=cause):
        count(content)


@pytest.mark.parametrize(
    ("columns", "options", "cause"),
    [
        ((1, 2), {}, "header=False"),
        (COLUMNS, {"header": False}, "place"),
        (("actual", "actual"), {}, "once"),
        (("actual", "Actual"), {}, "same column"),
        ((1, 3), {"header": False}, "too few cells"),
    ],
)
def test_columns_that_could_be_misread_are_refused(count, columns, options, cause):
    with pytest.raises(ValueError, match=cause):
        count(CLEAN, columns, **options)


@pytest.mark.parametrize("before", ["", "0,1,1\n\n" * 900, '"a\nb",1,1\n' * 900], ids=short)
@pytest.mark.parametrize(
    ("row", "cause"), [("5,,NA", "is empty"), ("5,,", "is empty"), ("5,1,1.0", "has '1.0'")]
)
def test_an_unlisted_label_is_refused_with_its_row(save, monkeypatch, before, row, cause):
    monkeypatch.setattr(delimited, "PIECE", 1_000)
    number = 6 + before.count("\n")
    with pytest.raises(ValueError, match=f"{cause} in row {number},"):
        count_csv(save(f"{CLEAN}{before}{row}\n6,1,1\n"), labels=LABELS)


def matrix(text, labels, **options):
    file = io.StringIO(f"actual,predicted\n{text}")
    return count_csv(file, labels=labels, **options).matrix.tolist()


def test_letter_case_matters_only_between_listed_classes():
    assert matrix("YES,yes\nNo,Yes\n", ["no", "yes"]) == [[0, 1], [0, 1]]
    assert matrix("ab,AB\n", ["ab", "AB"]) == [[0, 1], [0, 0]]
    with pytest.raises(ValueError, match="'Ab'"):
        matrix("Ab,AB\n", ["ab", "AB"])


@pytest.mark.parametrize("labels", [range(2), np.arange(2), {0: "no", 1: "yes"}, [False, True]])
def test_numbered_classes_may_be_saved_with_a_decimal_point(labels):
    assert matrix('0,1.0\n1,"1,00"\n', labels) == [[0, 1], [0, 1]]


def test_a_missing_prediction_of_two_classes_counts_as_wrong():
    with pytest.raises(ValueError, match="add '': None"):
        matrix("a,\nb,b\nb,\n", ["a", "b"])
    spellings = {"a": "a", "b": "b", "": None}
    assert matrix("a,\nb,b\nb,\n", spellings) == [[0, 1], [1, 1]]
    with pytest.raises(ValueError, match="actual class is missing in row 3"):
        matrix("a,a\n,b\n", spellings)
    table = read_table(io.StringIO("actual,predicted\na,\nb,b\n"), COLUMNS, labels=spellings)
    assert table["predicted"].isna().tolist() == [True, False]


@pytest.mark.parametrize("labels", [range(3), {0: 0, 1: 1, 2: 2, "?": None}])
def test_a_missing_prediction_of_more_classes_gets_its_own(labels):
    text = "actual,predicted\n0,?\n0,0\n1,1\n2,2\n"
    with pytest.raises(ValueError, match=r"'\?': -1, and call without\(\[-1\]\)"):
        count_csv(io.StringIO(text), labels=labels)
    result = count_csv(io.StringIO(text), labels={0: 0, 1: 1, 2: 2, "?": -1})
    assert result.without([-1]).macro.recall == pytest.approx(2.5 / 3)


def test_a_total_is_found_even_if_its_figures_are_classes(save):
    path = save("word,actual,predicted\na,1,1\nb,1,1\nTotal,2,2\n")
    with pytest.raises(ValueError, match="skipfooter=0"):
        count_csv(path, labels=range(3))
    assert [count_csv(path, labels=range(3), skipfooter=n).total for n in (0, 1)] == [3, 2]


def test_a_text_that_begins_with_total_is_a_case(save):
    path = save("review,actual,predicted\nFine,1,1\nTotal waste of money,0,1\n")
    assert count_csv(path, labels=[0, 1]).total == 2


def test_an_unknown_option_is_answered_with_the_known_ones(count):
    with pytest.raises(TypeError, match=r"no option delimiter=.* sep,"):
        count(CLEAN, delimiter=",")


def test_a_class_called_total_is_a_class():
    assert matrix("tax,tax\nTotal,Total\n", ["tax", "total"]) == [[1, 0], [0, 1]]


def test_sums_with_no_caption_are_found(save):
    path = save("actual,predicted\n" + "1,1\n0,1\n" * 10 + "10,20\n")
    with pytest.raises(ValueError, match="skipfooter=1"):
        read_table(path, COLUMNS)
    assert len(read_table(path, COLUMNS, skipfooter=1)) == 20


@pytest.mark.parametrize("text", ["a;b;0,5\nb;b;0,25\n", "a,b,x;y\nb,b,z\n", "\na\tb\nb\tb\n"])
def test_a_file_with_no_header_keeps_its_first_row(save, text):
    result = count_csv(save(text), (0, 1), labels=["a", "b"], header=False)
    assert result.matrix.tolist() == [[0, 1], [0, 1]]


AWKWARD = ["NA", "007", "a,b", "a;b", 'say "hi"', "two\nlines", "猫"]


@given(
    st.lists(st.tuples(*[st.sampled_from(AWKWARD)] * 2), min_size=1),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_any_file_matches_scikit_learn(rows, sep, quoting):
    frame = pd.DataFrame(rows, columns=COLUMNS)
    text = frame.to_csv(sep=sep, quoting=quoting, lineterminator="\n")
    expected = confusion_matrix(frame["actual"], frame["predicted"], labels=AWKWARD)
    assert (count_csv(io.StringIO(text), labels=AWKWARD, multiline=True).matrix == expected).all()


CELLS = st.sampled_from(["a", "b", " a", '"a"', ' "b"', "", '"', '"x,y"', '"x\ny"', 'x"y'])


@given(
    st.lists(st.lists(CELLS, min_size=3, max_size=3) | st.just([]), max_size=8),
    st.sampled_from([3, 11, 1_000]),
)
def test_the_quick_reader_agrees_with_the_plain_one(rows, piece):
    text = "actual,predicted,note\n" + "a,a,\n" * 100 + "\n".join(map(",".join, rows))

    def read():
        try:
            return read_table(io.StringIO(text), COLUMNS).fillna("").to_dict("list")
        except ValueError as error:
            return str(error)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "PIECE", piece)
        quick = read()
        patch.setattr(delimited, "row_ends", lambda *_: None)
        assert quick == read()


def test_memory_does_not_grow_with_the_file(save, monkeypatch):
    monkeypatch.setattr(delimited, "PIECE", 20_000)

    def peak(rows):
        path = save("actual,predicted\n" + "yes,no\nno,no\n" * rows)
        tracemalloc.start()
        assert count_csv(path, labels=["no", "yes"]).total == 2 * rows
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(30_000) * 1.5 > peak(300_000)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_the_encoding_of_other_columns_does_not_matter(save, encoding):
    path = save("actual,predicted,note\na,b,5 € café\n".encode(encoding))
    assert read_table(path, COLUMNS).to_dict("list") == {"actual": ["a"], "predicted": ["b"]}


def workbook(path, **sheets):
    book = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


ROWS = [line.split(",") for line in CLEAN.splitlines()]


def test_every_format_gives_the_same_counts(count, save, tmp_path):
    frame = pd.DataFrame(CASES).rename(columns=str.title)
    frame.set_index("Actual").to_parquet(tmp_path / "run[1].parquet")
    lines = frame.assign(note=[1, "a", None, [2]]).to_json(orient="records", lines=True)
    paths = [
        tmp_path / "run[1].parquet",
        save("\ufeff" + lines.replace("\n", "\r\n\r\n"), "run.jsonl"),
        save(gzip.compress(CLEAN.encode()), "run.csv.gz"),
        workbook(tmp_path / "run.XLSX", notes=[["Read me"]], cases=[["Results"], [], *ROWS]),
    ]
    assert [count(path) for path in paths] == [EXPECTED] * 4


def test_a_workbooks_sheet_is_never_guessed(count, tmp_path):
    path = workbook(tmp_path / "run.xlsx", old=ROWS[:2], new=[*ROWS, ["Total", 4, 4]])
    with pytest.raises(ValueError, match="sheet='old'"):
        count(path)
    with pytest.raises(ValueError, match=r"row 6 .* skipfooter=1"):
        count(path, sheet="new")
    assert count(path, sheet="new", skipfooter=1) == EXPECTED


def test_a_workbooks_numbers_booleans_and_errors(tmp_path):
    rows = [["n", "b", "x"], [1, True, 0.1], [2, False, 1 / 3], ["#N/A"] * 3]
    table = read_table(workbook(tmp_path / "run.xlsx", cases=rows), ["n", "b", "x"])
    assert table[:2].to_dict("list") == {"n": [1, 2], "b": [True, False], "x": [0.1, 1 / 3]}
    assert table.iloc[2].isna().all()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", '{"actual": 1, "predicted": 1}\n{"actual": 1}\n', "is empty in row 2"),
        ("a.jsonl", '{"actual": 1, "guess": 1}\n', r"has \['actual', 'guess'\]"),
        ("a.jsonl", '{"actual": 1, "predicted": 1}\n{"act', "not JSON Lines"),
        ("a.xlsx", CLEAN, "cannot be read as a workbook"),
    ],
    ids=short,
)
def test_a_faulty_file_of_another_format_is_refused(save, name, content, cause):
    with pytest.raises(ValueError, match=cause):
        count_csv(save(content, name), labels=[0, 1])


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["0", " 1", "-1"], [0, 1, -1]),
        (["0.1", "1e-3", "1", "-inf"], [0.1, 0.001, 1.0, -np.inf]),
        (["TRUE", "false"], [True, False]),
        (["007", "7"], ["007", "7"]),
        (["9" * 20, "9" * 19 + "8"], ["9" * 20, "9" * 19 + "8"]),
        (["NA", "None", "EU", ""], ["NA", "None", "EU", None]),
        (["NA", "NA"], ["NA", "NA"]),
        (["NA", "0.5", ""], [None, 0.5, None]),
        (["1", "tie"], ["1", "tie"]),
    ],
)
def test_a_column_gets_the_type_that_holds_every_cell(cells, values):
    text = "id,x\n" + "".join(f"{i},{cell}\n" for i, cell in enumerate(cells))
    found = [None if pd.isna(x) else x for x in read_table(io.StringIO(text), ["x"])["x"].tolist()]
    assert repr(found) == repr(values)


def test_a_decimal_comma_is_never_guessed(save):
    path = save("id;score\n1;1\n2;0,125\n")
    with pytest.raises(ValueError, match=r"'0,125' in row 3.*decimal=','"):
        read_table(path, ["score"])
    assert read_table(path, ["score"], decimal=",")["score"].tolist() == [1, 0.125]
    assert read_table(path, ["score"], decimal=".")["score"].tolist() == ["1", "0,125"]


def test_labels_apply_to_the_label_columns_alone(save):
    path = save("actual,new,score\nYes,1,0.9\nno,0,0.2\n")
    labels = {"yes": True, "no": False, 1: True, 0: False}
    columns = ["actual", "new", "score"]
    with pytest.raises(ValueError, match="label_columns="):
        read_table(path, columns, labels=labels)
    table = read_table(path, columns, labels=labels, label_columns=columns[:2])
    assert table.to_dict("list") == {"actual": [1, 0], "new": [1, 0], "score": [0.9, 0.2]}
