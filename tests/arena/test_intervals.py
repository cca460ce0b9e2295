import pytest

from arena import half_width


def test_half_widths_agree_with_the_printed_table_of_t():
    assert half_width([1, 2, 3, 4, 5]) == pytest.approx(2.776 * 0.7071, rel=1e-3)
    by_column = half_width([[1, 10], [2, 20], [3, 30]], level=0.9)
    assert by_column == pytest.approx([2.920 / 3**0.5, 29.20 / 3**0.5], rel=1e-3)
