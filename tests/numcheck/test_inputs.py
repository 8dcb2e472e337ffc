"""Numbers that the text declares, and numbers that only hidden literals back."""

import pytest

SHARE = "Of {given}`2,470 = alerts <Police, 2018>`, {given}`2,297 = wrong` were wrong, "
SHARE += "or {num}`93% = wrong / alerts`."


def test_an_input_defines_its_name(build):
    assert build(SHARE).status == 0
    assert build(SHARE.replace("2,470", "3,470")).lines == [1]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("`twelve = x`", "12"),
        ("`100% = x`", "1.0"),
        ("`5 = x`%", "0.05"),
        ("`one in four = x`", "0.25"),
        ("`$1.5 = x` million", "1500000"),
        ("`20 ms = x`", "20"),
    ],
)
def test_set_up_may_use_an_input_that_comes_later(build, text, value):
    page = f"```{{setup}}\nassert repr(x) == {value!r}\n```\n{{given}}{text}"
    assert build(page).failures == []


def test_inputs_are_counted_apart_and_listed(build):
    result = build(SHARE + " {given}`170,000` came.", "numcheck_list_inputs = True", builder="html")
    assert "The build checked 1 number on this page. It took 3 inputs as given" in result.html
    assert 'title="Source: Police, 2018">2,470<' in result.html
    assert "3 declared inputs" in result.log
    assert "{given} 2,470 = alerts <Police, 2018>" in result.log


def test_plain_markdown_declares_an_input_in_a_comment(build):
    assert build("Of 40<!-- given = n -->, half is 20<!-- = n / 2 -->.").status == 0


@pytest.mark.parametrize(
    ("body", "line", "message"),
    [
        ("{given}`5 = x`\n{given}`6 = x`", 2, "already given"),
        ("{given}`5 = c.tp`", 1, "plain name"),
        ("{given}`many = x` {num}`5 = x`", 1, "cannot read"),
        ("{given}`5 = x`\n```python\nx = 6\n```", 3, "another value"),
        ("{given}`5 = x`\n```python\nprint(x)\n```", 3, "NameError"),
        ("{given}`5 = x`\n```{setup}\nx += c.tp\n```", 3, "set-up changes x"),
    ],
)
def test_a_faulty_input_is_refused(build, body, line, message):
    [(_, found_line, found)] = build(body).failures
    assert (found_line, message in found) == (line, True)
