"""Instruments' text exports, made from known spectra."""

import numpy as np
import pytest

import fsviz

X = np.arange(1000, 1400, 10.0)
RNG = np.random.default_rng(0)
R = (0.3 + 0.4 * np.exp(-(((X - 1200) / 60) ** 2)) + RNG.normal(0, 0.003, (6, len(X)))).round(4)
WHITE = (30000 + 9000 * np.sin(X / 90)).round()
DARK = RNG.integers(900, 1000, len(X))


def lines(*columns, separator="\t"):
    rows = zip(*columns, strict=True)
    return "".join(separator.join(f"{v:.8g}" for v in row) + "\n" for row in rows)


@pytest.fixture
def read(tmp_path):
    def saved(text, **choices):
        (tmp_path / "export.txt").write_text(text, encoding="utf-8")
        return fsviz.read(tmp_path / "export.txt", **choices)

    return saved


RAW = DARK + R[0] * (WHITE - DARK)
CHANNELS = {
    "ratio": ([WHITE, R[0] * WHITE, 100 * R[0]], 100 * R[0]),
    "logarithm first": ([-np.log10(R[0]), WHITE, R[0] * WHITE], -np.log10(R[0])),
    "with dark": ([RAW, DARK, WHITE, R[0]], R[0]),
    "difference": ([DARK, RAW, RAW - DARK], RAW - DARK),
}


@pytest.mark.parametrize("kind", CHANNELS)
@pytest.mark.parametrize("headed", [True, False])
def test_the_numbers_tell_which_channel_is_the_result(read, kind, headed):
    columns, truth = CHANNELS[kind]
    header = "\t".join(["波長", *"甲乙丙丁"[: len(columns)]]) + "\n"
    data = read("Gerät\tA\nPolynom\t1.5\t2\t3\t4\t5\t6\n" + header * headed + lines(X, *columns))
    assert data.values == pytest.approx(truth[None])
    assert data.features.axis.tolist() == X.tolist()


def test_header_lines_do_not_make_channels_rankings(read):
    header = "Method:,Demo,,\nShift:,-1.5,0.02,-0.0001,,\nRepeats:,6,,\nnm,Absorbance,I0,I\n"
    columns, truth = CHANNELS["logarithm first"]
    assert read(header + lines(X, *columns, separator=",")).values[0] == pytest.approx(truth)


def test_a_column_of_zeros_makes_no_channels(read):
    assert len(read("nm\ta\tb\tc\td\n" + lines(X, 0 * X, *R[:3])).samples) == 4


def test_another_channel_can_be_chosen(read):
    text = "nm\tI0\tI\tR\n" + lines(X, *CHANNELS["ratio"][0])
    assert read(text, sheet="I0").values[0] == pytest.approx(WHITE)
    assert len(read(text, samples_in="columns").samples) == 3


def test_the_last_of_several_axes_is_taken(read):
    nm = 1e7 / (1e7 / 785 - X)
    data = read("p\ta\tb\tc\td\te\n" + lines(range(len(X)), nm, X, DARK, RAW, RAW - DARK))
    assert data.features.axis.tolist() == X.tolist()


@pytest.mark.parametrize(
    "header",
    [
        "a\tb\tc\td",
        "dark\twhite\tblank\tmilk",
        "blank\tspectrum a\tspectrum b\tspectrum c",
        "Reference\tSample 1\tSample 2\tSample 3",
    ],
)
def test_samples_side_by_side_are_no_channels(read, header):
    assert read(f"nm\t{header}\n" + lines(X, *R[:4])).values == pytest.approx(R[:4])


@pytest.mark.parametrize(
    "header", ["Lamp,3000\nFit,1.5,2,3,4\nMode,slow\nnm,y\n", "Name: AB" + "\0" * 60 + "\nnm,y\n"]
)
def test_header_lines_with_numbers_or_padding(read, header):
    assert read(header + lines(X, R[0], separator=",")).values == pytest.approx(R[:1])


def test_nuls_among_the_numbers_are_damage(read):
    with pytest.raises(fsviz.InputError, match="damaged"):
        read(lines(X, R[0])[:-4] + "\0" * 40)


@pytest.mark.parametrize("header", ["", "#X\t\t#Y\t\t#Wave\t\t#Intensity\n"])
@pytest.mark.parametrize("by_point", [False, True])
def test_a_map_in_long_form(read, header, by_point):
    spot, point = np.divmod(np.arange(R.size), len(X))
    if by_point:
        point, spot = np.divmod(np.arange(R.size), len(R))
    data = read(header + lines(spot // 3, spot % 3, X[point], R[spot, point]))
    assert data.values == pytest.approx(R)
    assert data.target is None


def test_blocks_of_channels_in_each_row(read):
    header = ["kind", *(f"{name}_{x}" for name in ("weiss", "roh", "ergebnis") for x in X)]
    rows = [[k, *WHITE, *(r * WHITE), *r] for k, r in zip("ababab", R, strict=True)]
    data = read("\n".join(",".join(map(str, row)) for row in [header, *rows]))
    assert data.values == pytest.approx(R)
    assert data.features.axis.tolist() == X.tolist()
    assert data.classes == {"a": 3, "b": 3}
