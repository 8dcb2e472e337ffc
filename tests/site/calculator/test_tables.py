"""Tables as people really paste them give the right counts, after any question that they raise."""

import numpy as np
import pytest
from playwright.sync_api import expect

from fourfold import Confusion, Counts, compare

ACTUAL = ["yes"] * 8 + ["no"] * 12
SAID = ["yes"] * 6 + ["no"] * 9 + ["yes"] * 5
SCORES = [90, 50, 75, 62, 100, 57, 25, 8, 0, 12, 30, 49, 5, 41, 33, 57, 66, 81, 95, 52]
SHARES = [score / 100 for score in SCORES]
IDS = range(1, 21)
COUNTS = Counts(tp=6, fn=2, fp=5, tn=7)


def rows(*columns, separator="\t"):
    return "\n".join(separator.join(map(str, row)) for row in zip(*columns, strict=True))


def spelt(labels, yes, no):
    """With the spellings taken in turn."""
    ways = {"yes": yes.split("/"), "no": no.split("/")}
    return [ways[label][i % len(ways[label])] for i, label in enumerate(labels)]


BODY = rows(ACTUAL, SAID)
CLEAN = f"actual\tpredicted\n{BODY}"
BITS = rows(IDS, spelt(ACTUAL, "1", "0"), spelt(SAID, "1", "0"))
NOTES = ['"first,\nsecond"', "", "a; b", '"say ""no"""'] * 5
UNDOUBTED = {
    "clean": CLEAN,
    "the other way round": f"predicted_label\tlabel\n{rows(SAID, ACTUAL)}",
    "further columns": f"id\tprediction\tnote\tGroundTruth\n{rows(IDS, SAID, [''] * 20, ACTUAL)}",
    "a column of ages": f"actual\tpredicted\tage\n{rows(ACTUAL, SAID, SCORES)}",
    "empty rows": "\n\t\n" + CLEAN.replace("\n", "\n\n\t\n") + "\n\n",
    "an empty first column": "\t" + CLEAN.replace("\n", "\n\t"),
    "a repeated header": f"{CLEAN}\nactual\tpredicted",
    "Windows, with a byte order mark": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "commas and spaces": CLEAN.replace("\t", " , "),
    "quotes": '"' + CLEAN.replace("\t", '","').replace("\n", '"\n"') + '"',
    "trailing separators": CLEAN.replace("\t", ";").replace("\n", ";;\n"),
    "a title": f"Results, March\n{CLEAN}",
    "a title of two cells": f"Screening study\t2024\n\nWard\tNorth\n{CLEAN}",
    "a line that names the separator": "sep=;\n" + CLEAN.replace("\t", ";"),
    "a title with a comma, above semicolons": "Results, March\n" + CLEAN.replace("\t", ";"),
    "line breaks in a note": f"actual,note,predicted\n{rows(ACTUAL, NOTES, SAID, separator=',')}",
    "a lone quotation mark": f"actual\tword\tpred\n{rows(ACTUAL, ['a'] * 19 + [chr(34)], SAID)}",
    "Markdown": "| actual | predicted |\n|:---|---:|\n| "
    + BODY.replace("\t", " | ").replace("\n", " |\n| ")
    + " |",
    "scores": f"actual\tscore\n{rows(ACTUAL, SHARES)}",
    "decimal commas": f"actual;score\n{rows(ACTUAL, SHARES, separator=';')}".replace(".", ","),
    "percentages": f"actual\tscore\n{rows(ACTUAL, [f'{score}%' for score in SCORES])}",
}
MIXED = [f"{score}%" if i % 2 else score for i, score in enumerate(SCORES)]
GAPS = [*SAID[:6], "-", "None", *SAID[8:19], ""]
WORDS = ['"', "a", '"', "b"] * 5
SUMMARY = "yes\tyes\t6\nyes\tno\t2\nno\tyes\t5\nno\tno\t7"
# The text, and then the words of each question with the button that answers it.
DOUBTED = {
    "no header": (BODY, "true labels", "Column A"),
    "a title and no header": (f"Results\n{BODY}", "true labels", "Column A"),
    "AI": (f"Confirmed diagnosis\tAI\n{BODY}", "true labels", "Confirmed"),
    "two tests": (f"PCR test\tRapid antigen\n{BODY}", "true labels", "PCR"),
    "a classifier": (f"Human\tClassifier\n{BODY}", "true labels", "Human"),
    "a reference that is an ID": (
        f"Reference\tDoctor\tModel\n{rows(IDS, ACTUAL, SAID)}",
        "true labels",
        "Doctor",
    ),
    "a title above plain names": (f"Study\tMarch\nDoctor\tNurse\n{BODY}", "true labels", "Doctor"),
    "plain names repeated": (f"Doctor\tNurse\n{BODY}\nDoctor\tNurse", "true labels", "Doctor"),
    "a name that is a label": (
        f"Cancer\tTest\n{rows(spelt(ACTUAL, 'Cancer', 'Clear'), spelt(SAID, 'Cancer', 'Clear'))}",
        *("column names", "Row 1", "true labels", "“Cancer”", "positive class", "Cancer"),
    ),
    "equal names": (f"Result\tResult\n{BODY}", "column names", "Row 1", "true labels", "column A"),
    "a label and its confidence": (
        f"actual\tpredicted\tscore\n{rows(ACTUAL, SAID, SHARES)}",
        "the predictions",
        "predicted",
    ),
    "totals": (
        f"id\tactual\tpredicted\n{BITS}\nTotal\t20\t20",
        "Row 22 looks like totals",
        "Leave",
    ),
    "totals that look like a case": (
        f"id\tactual\tpredicted\n{BITS}\nTotal:\t1\t1",
        "totals",
        "Leave",
    ),
    "a bare sum": (f"id\tactual\tpredicted\n{BITS}\n\t8\t11", "totals", "Leave"),
    "a sum, a mean and a note": (
        f"id\tactual\tpredicted\n{BITS}\nSumme\t8\t11\n\t0.4\t0.55\nSource: us",
        "Rows 22, 23 and 24",
        "Leave",
    ),
    "a subtotal": (CLEAN.replace("\nno\t", "\nSubtotal\t8\nno\t", 1), "Row 10", "Leave"),
    "missing predictions": (
        f"actual\tpredicted\n{rows(ACTUAL, GAPS)}",
        *("“-”", "wrong", "“None”", "wrong", "empty cell", "wrong"),
    ),
    "a missing truth": (f"{CLEAN}\n#N/A\tyes\n#N/A\tno", "“#N/A”", "Leave"),
    "Y beside Yes": (
        f"actual\tpredicted\n{rows(spelt(ACTUAL, 'Y/Yes', 'N/No'), spelt(SAID, 'Yes/Y', 'N'))}",
        "look like one label",
        "the same",
    ),
    "three spellings": (
        f"actual\tpredicted\n{rows(spelt(ACTUAL, 'Yes/yes/YES', 'no'), SAID)}",
        "look like one label",
        "the same",
    ),
    "a typing slip": (
        CLEAN.replace("yes\tyes", "yes\tyse", 1),
        "“yse” is predicted, but",
        "same as “yes”",
    ),
    "a stray row": (
        CLEAN.replace("\nno\t", "\nsee note\tno\nno\t", 1),
        "occurs only once",
        "Leave",
    ),
    "other codes": (
        f"actual\tpredicted\n{rows(ACTUAL, spelt(SAID, 'flag', 'pass'))}",
        "predicts “yes”",
        "flag",
    ),
    "shifted codes": (
        f"actual\tpredicted\n{rows(spelt(ACTUAL, '1', '0'), spelt(SAID, '2', '1'))}",
        "predicts “1”",
        "2",
    ),
    "some percent signs": (f"actual\tscore\n{rows(ACTUAL, MIXED)}", "What does “90” mean", "90%"),
    "a column of counts": (
        f"actual\tpredicted\tn\n{SUMMARY}\nTotal\t\t20",
        "totals",
        "Leave",
        "one case",
        "As many",
    ),
    "counts under any name": (
        f"actual\tpredicted\tPatienten\n{SUMMARY}",
        "one case",
        "As many",
    ),
    "a matrix": (
        "\tyes\tno\tTotal\nyes\t6\t5\t11\nno\t2\t7\t9\nTotal\t8\t12\t20",
        "confusion matrix",
        "along the top",
    ),
    "quotation marks as words": (
        f"actual\tpred\tword\n{rows(ACTUAL, SAID, WORDS)}",
        *("joins several lines", "Separate rows"),
    ),
}


def test_what_leaves_no_doubt_is_answered_at_once(sheet):
    for name, text in UNDOUBTED.items():
        answer = sheet.paste(text)
        assert answer.state == "answer", (name, answer.sentence)
        assert answer.run()["counts"] == COUNTS, name


def test_what_is_in_doubt_is_asked_before_any_figure(sheet):
    for name, (text, *steps) in DOUBTED.items():
        answer = sheet.paste(text)
        for question, button in zip(steps[::2], steps[1::2], strict=True):
            assert (answer.state, answer.results) == ("question", {}), (name, answer.sentence)
            assert question in answer.sentence, name
            answer = sheet.then(button)
        assert answer.state == "answer", (name, answer.sentence)
        assert answer.run().get("counts") == COUNTS, (name, answer.sentence)
        assert ("Left out" in answer.notes) == ("Leave" in steps), name


def test_the_answer_and_the_preview_say_what_was_read(sheet):
    text = f"Trial\nid\tConfirmed diagnosis\tAI\n{rows(IDS, ACTUAL, SAID)}\nTotal\t20\t20"
    answer = sheet.paste(text, "Confirmed", "AI", "Leave")
    assert answer.sentence.startswith(
        "This scores “AI” against the true labels in “Confirmed diagnosis”, on 20 cases"
    )
    assert answer.notes == "Left out: row 23, as totals or a note."
    ends, classes = sheet.page.locator(".preview table").all()
    headings = ["Row", "Confirmed diagnosistrue labels", "AIpredictions", "idnot used"]
    expect(ends.locator("[scope=col]")).to_have_text(headings)
    expect(ends.locator("[scope=row]")).to_have_text(["3", "4", "5", "…", "22", "23"])
    expect(ends.locator("s")).to_have_text(["20", "20", "Total"])
    expect(classes.locator("td")).to_have_text(["12", "9", "8", "11"])
    swapped = sheet.then(truth="AI", model="Confirmed")
    assert swapped.run()["counts"] == Counts(tp=6, fn=5, fp=2, tn=7)


def test_ratings_are_scores_if_the_reader_says_so(sheet):
    ratings = [min(score // 25, 3) for score in SCORES]
    answer = sheet.paste(f"actual\trating\n{rows(ACTUAL, ratings)}")
    assert answer.choices == ["Scores or ratings", "Predicted labels"]
    assert "run from 0 to 3" in sheet.then("Scores").sentence
    assert sheet.then(threshold=2).run()["counts"] == COUNTS


def test_a_threshold_outside_the_scores_is_questioned(sheet):
    for scores, typed, button in [
        ([f"{score}%" for score in SCORES], "50", "Use 50%"),
        (SHARES, "50", "Use 0.5"),
        ([score + 1 for score in SCORES], "0.51", "Use 51"),
    ]:
        answer = sheet.paste(f"actual\tscore\n{rows(ACTUAL, scores)}", threshold=typed)
        assert (answer.choices, answer.results) == ([button, f"Keep {typed}"], {})
        assert sheet.then(button).run()["counts"] == COUNTS
    sheet.then(threshold=500)
    assert sheet.then("Keep").run()["counts"].flagged == 0


def test_thousands_are_not_taken_for_decimals(sheet):
    text = f"actual\tscore\n{rows(ACTUAL, [f'{20 * score:,}' for score in SCORES])}"
    assert sheet.paste(text).choices == ["1800", "1.8"]
    assert sheet.then("1800", threshold="1,000").run()["counts"] == COUNTS


def test_other_data_starts_afresh_and_a_correction_does_not(sheet):
    text = f"Doctor\tscore\n{rows(ACTUAL, SHARES)}"
    sheet.paste(text, "Doctor", threshold=0.9)
    assert sheet.then(text=f"{text}\nyes\t0.95").run()["counts"].tp == 3
    assert sheet.then(text=f"Doctor\tscore\n{rows(ACTUAL, SHARES[::-1])}").state == "question"
    assert sheet.then("Doctor").run()["threshold"] == 0.5


def test_a_missing_prediction_of_many_classes_is_wrong_and_no_class(sheet):
    actual, said = list("aaabbbccc"), [*"aab", "", *"bbcca"]
    answer = sheet.paste(f"actual\tpredicted\n{rows(actual, said)}", "Count as wrong")
    expected = Confusion.from_labels(actual, [x or "z" for x in said])
    answer.assert_shows("macro.f1", [expected.without(["z"]).macro.f1])
    answer.assert_measures("accuracy", expected, "accuracy")
    assert answer.run()["result"].matrix.tolist() == expected.matrix.tolist()


def test_two_models_of_many_classes(sheet):
    rng = np.random.default_rng(0)
    actual = rng.choice(list("abc"), 200)
    a, b = (
        np.where(rng.random(200) < skill, actual, rng.permutation(actual)) for skill in (0.5, 0.7)
    )
    answer = sheet.paste(f"actual\tOld\tNew\n{rows(actual, a, b)}", "Compare")
    answer.assert_compares("difference.accuracy", compare(actual, a, b, metric="accuracy"))
    answer.assert_shows("b.macro.f1", [answer.run()["result_b"].macro.f1])
    answer = sheet.then(positive="“b”")
    answer.assert_compares("difference.f1", compare(actual, a, b, metric="f1", positive="b"))


def test_reversed_scores_are_pointed_out(sheet):
    scores = [(label == "no") + i / 100 for i, label in enumerate(ACTUAL)]
    assert "look reversed" in sheet.paste(f"actual\tscore\n{rows(ACTUAL, scores)}").sentence
    assert "look reversed" not in sheet.then(positive="“no”").sentence


def test_what_cannot_be_read_gets_a_message_that_names_the_cause(sheet):
    for text, words in [
        ('actual,pred\n"a,b\nb,b,c\na,a', "quotation mark in row 2"),
        ("y,score\n1,0,9\n0,0,2", "decimal commas"),
        ("spam\nham", "only one column"),
        ("actual\tpredicted", "no cases under them"),
        ("actual\tpredicted\n" + "a\ta\n" * 5, "only class here"),
        (CLEAN.replace("no", "n\ufffd"), "could not be read"),
        (f"actual\tpredicted\n{rows(*[[f'c{i}' for i in range(1001)] * 2] * 2)}", "limit is 1,000"),
    ]:
        answer = sheet.paste(text)
        assert (answer.state, answer.results) == ("problem", {}), answer.sentence
        assert words in answer.sentence


# Labels, and what is wrong with them. The package refuses just those that the page asks about.
SUSPECTS = [
    *[
        (["a", "b", blank], "missing value")
        for blank in ["", "NaN", "#N/A", "-", "None", "?", "NULL"]
    ],
    *[
        (["a", footer], "footer")
        for footer in ["Total", "Total:", "TOTALS", "Grand total", "Subtotal"]
    ],
    *[
        (pair.split("/"), "one label")
        for pair in [
            *("Yes/YES", "Y/Yes", "no/0", "true/yes", "T/True", "pos/Positive", "1/1.0", "007/7"),
            *(
                "not_spam/not  spam",
                "é/e\u0301",
                "Straße/STRASSE",
                "cat/cat.",
                "ca\u200bt/cat",
                "\uff21/a",
            ),
        ]
    ],
    *[
        (labels.split("/"), None)
        for labels in [
            *("+/-", "NA/EU", "None/Mild", "C/C++/C#", "./.../_", "date/total", "F/N", "T/1"),
            *("(none)/sum/Total loss", "cat/cats", "A/AB/B/O"),
        ]
    ],
]


def test_the_page_doubts_the_labels_that_the_package_refuses(sheet):
    on_the_page = {
        "missing value": "without its true label",
        "footer": "totals",
        "one label": "one label",
    }
    for labels, fault in SUSPECTS:
        column = labels * 4 + labels[:1]
        answer = sheet.paste(
            f"actual\tpredicted\tnote\n{rows(column, column, ['x'] * len(column))}"
        )
        if fault:
            with pytest.raises(ValueError, match=fault):
                Confusion.from_labels(column, column)
            assert on_the_page[fault] in answer.sentence, labels
        else:
            assert len(Confusion.from_labels(column, column)) == len(labels)
            assert "positive class" in answer.sentence or answer.state == "answer", answer.sentence


@pytest.mark.chromium
def test_a_long_paste_is_scored_whole_and_a_longer_one_is_refused(sheet):
    paste = """rows => {
        const clipboardData = new DataTransfer();
        const four = "1,1\\n0,1\\n0,0\\n1,1\\n";
        clipboardData.setData("text", "actual,pred\\n" + four.repeat(rows / 4));
        const event = new ClipboardEvent("paste", { clipboardData, cancelable: true });
        document.querySelector("[name=text]").dispatchEvent(event);
    }"""
    sheet.page.evaluate(paste, 100_000)
    sheet.page.reload()
    expect(sheet.page.locator(".headline")).to_contain_text("on 100,000 cases")
    sheet.page.evaluate(paste, 501_000)
    expect(sheet.page.locator(".headline")).to_contain_text("The limit is 500,000 rows")
