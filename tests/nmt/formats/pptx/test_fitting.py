import pytest

from nmt.formats.document import Outcome
from nmt.formats.pptx import parse_pptx
from tests.nmt.formats.office.packages import query, strict, translated
from tests.nmt.formats.pptx.slide_files import FIRST, pptx_bytes, rectangle, run, shape, table

LINE = "one two three four five"  # about 180 points wide at the default size of 18
LONGER, MUCH_LONGER = f"{LINE} six seven", " ".join([LINE] * 6)
SHRINKS = "<a:bodyPr><a:normAutofit/></a:bodyPr>"


def fitted(content, translation):
    outcome = Outcome()
    result = translated(parse_pptx(content), lambda text: translation if text == LINE else text, outcome)
    return result, [int(size) for size in query(result, FIRST, "//r/rPr/@sz")], outcome.added


def test_text_with_room_to_grow_keeps_its_size():
    assert fitted(pptx_bytes(shape(LINE, size=(220, 200))), MUCH_LONGER)[1:] == ([], [])


@pytest.mark.parametrize("body", ["<a:bodyPr/>", '<a:bodyPr wrap="none"><a:spAutoFit/></a:bodyPr>'])
def test_text_that_grew_shrinks_in_proportion(body):
    _, [size], warnings = fitted(pptx_bytes(shape(LINE, size=(210, 30), body=body)), LONGER)
    assert 1200 <= size <= 1800 * len(LINE) / len(LONGER) * 1.1 and not warnings


def test_text_that_cannot_fit_stays_legible_and_draws_a_warning():
    _, [size], [(block, message)] = fitted(pptx_bytes(shape("Title") + shape(LINE, size=(210, 30))), MUCH_LONGER)
    assert size == 1150 and block == 1 and "slide 1" in message
    assert fitted(pptx_bytes(shape(run(LINE, 'sz="900"'), size=(110, 20))), MUCH_LONGER)[1] == [800]


def test_text_that_overflowed_before_may_do_so_again():
    assert fitted(pptx_bytes(shape(LINE, size=(60, 10))), "five four three two one")[1:] == ([], [])


def test_a_word_is_not_cut_in_two():
    assert fitted(pptx_bytes(shape(LINE, size=(100, 400))), "Zusammenhang")[1][0] < 1500


def test_size_box_and_autofit_are_inherited():
    content = pptx_bytes(
        shape(LINE, 'idx="1"'),
        layout=shape("Prompt", 'idx="2"', (900, 900)) + shape("Prompt", 'idx="1"'),
        master=shape("Prompt", 'type="body" idx="7"', (410, 55), SHRINKS),
        styles='<p:bodyStyle><a:lvl1pPr><a:defRPr sz="3600"/></a:lvl1pPr></p:bodyStyle>',
    )
    for saved, scale in [(content, "70000"), (strict(content), "70.0%")]:
        result, sizes, warnings = fitted(saved, LONGER)
        assert (query(result, FIRST, "//normAutofit/@fontScale"), sizes, warnings) == ([scale], [], [])


def test_a_group_scales_its_boxes():
    transform = f'<a:xfrm>{rectangle(0, 0, 210, 30)}<a:chExt cx="{2100 * 12700}" cy="{300 * 12700}"/></a:xfrm>'
    group = f"<p:grpSp><p:grpSpPr>{transform}</p:grpSpPr>{shape(LINE, size=(2100, 300))}</p:grpSp>"
    assert fitted(pptx_bytes(group), LONGER)[1]


def test_a_table_grows_into_free_room_and_shrinks_as_a_whole_above_a_shape():
    cells = table([LINE, "Other"], width=210)
    below = f"<p:pic><p:spPr><a:xfrm>{rectangle(0, 32, 100, 100)}</a:xfrm></p:spPr></p:pic>"
    assert fitted(pptx_bytes(cells), LONGER)[1] == []
    first, second = fitted(pptx_bytes(cells + below), LONGER)[1]
    assert first == second < 1800
