"""PyTorch's tensors. They are real if torch is installed, and otherwise a small stand-in."""

import pickle
from dataclasses import dataclass, replace

import numpy as np
import pytest

from fourfold import Confusion, Counts, PerClass, Sweep, compare
from fourfold.recipes import count_boxes, count_masks


def rounded(values, dtype):
    if dtype != "bfloat16":
        return np.array(values, dtype)
    fraction, exponent = np.frexp(np.array(values, "f4"))
    return np.ldexp(np.round(fraction * 256) / 256, exponent)


@dataclass(eq=False)  # so that equal tensors hash apart, as real ones do
class Tensor:
    data: np.ndarray
    dtype: str
    requires_grad: bool

    ndim = property(lambda self: self.data.ndim)

    def detach(self):
        return replace(self, requires_grad=False)

    def cpu(self):
        return self

    def float(self):
        return replace(self, data=self.data.astype("f4"), dtype="torch.float32")

    def item(self):
        return self.data.item()

    def tolist(self):
        return self.data.tolist()

    def __array__(self, dtype=None, copy=None):
        if self.requires_grad or self.dtype == "torch.bfloat16":
            raise RuntimeError("NumPy cannot hold this tensor")
        return self.data

    def __len__(self):
        return len(self.data)

    def __iter__(self):
        return (replace(self, data=np.asarray(row)) for row in self.data)

    def __contains__(self, value):
        return value in self.data

    def __ge__(self, cut):
        return self.data >= rounded(cut, self.dtype.removeprefix("torch."))


def tensor(values, dtype="int64"):
    learns = "float" in dtype
    try:
        import torch
    except ImportError:
        return Tensor(rounded(values, dtype), f"torch.{dtype}", learns)
    return torch.tensor(values, dtype=getattr(torch, dtype), requires_grad=learns)


ACTUAL, PREDICTED, SCORES = [1, 0, 1, 0, 1], [1, 1, 0, 0, 1], [0.9, 0.7, 0.4, 0.2, 0.1]
FLOATS = pytest.mark.parametrize("dtype", ["bfloat16", "float16", "float32", "float64"])
WHOLE_OR_IN_PIECES = pytest.mark.parametrize("hold", [lambda whole: whole, list, tuple])


@FLOATS
@WHOLE_OR_IN_PIECES
@pytest.mark.parametrize("kind", [float, np.float32, np.float64])
def test_a_threshold_flags_what_the_tensor_flags(dtype, hold, kind):
    scores = tensor(SCORES, dtype)
    result = Sweep.from_scores(hold(tensor(ACTUAL)), hold(scores))
    summed = pickle.loads(pickle.dumps(result + result))
    for cut in map(kind, [*SCORES, *np.linspace(0.69, 0.71, 41), *result.thresholds[1:]]):
        flagged = sum((scores >= cut).tolist())
        assert result.at(cut).flagged == summed.at(cut).flagged / 2 == flagged
    assert (result.at(1e300).flagged, result.at(-1e300).flagged) == (0, 5)
    assert [result.at(score).flagged for score in scores] == [1, 2, 3, 4, 5]


@FLOATS
@WHOLE_OR_IN_PIECES
def test_every_argument_can_be_a_tensor(dtype, hold):
    plain = {"times": [1, 2, 3, 4, 5], "weights": [0.5, 1, 2, 4, 1], "groups": [7, 7, 8, 9, 9]}
    drawn = {name: hold(tensor(values, dtype)) for name, values in plain.items()}
    sides = hold(tensor(ACTUAL)), hold(tensor(PREDICTED, dtype))
    for count in (Counts.from_labels, Confusion.from_labels, Sweep.from_scores):
        assert count(*sides, **drawn).to_dict() == count(ACTUAL, PREDICTED, **plain).to_dict()
    result = Confusion.from_labels(*sides, labels=hold(tensor([1, 0])))
    assert result[tensor(1)] == Counts.from_labels(*sides, positive=tensor(1))
    assert Confusion(hold(tensor([[5, 1], [2, 7]], dtype))).accuracy == 0.8
    column = hold(tensor([[score] for score in SCORES], dtype))
    assert compare(sides[0], column, SCORES, metric="roc_auc").difference == 0


def test_rows_of_labels_and_of_items():
    table = tensor([[1, 0], [1, 1]], "bfloat16")
    assert PerClass.from_label_sets(table, [{0}, {1}]).micro.recall == 2 / 3
    found = Counts.from_items([tensor([4, 5]), tensor([6])], [set(tensor([4, 7])), [*tensor([6])]])
    assert found == Counts(tp=2, fp=1, fn=1)


def test_tensors_inside_tuples_are_refused_since_they_would_never_match():
    starts, ends = tensor([0, 0]), tensor([2, 2])
    with pytest.raises(ValueError, match=r"in row 0 .*tolist\(\)"):
        Counts.from_items([set(zip(starts, ends, strict=True))], [{(0, 2)}])
    with pytest.raises(ValueError, match=r"in row 0 .*tolist\(\)"):
        Counts.from_labels([1, 0], [1, 0], groups=list(zip(starts, ends, strict=True)))
    pairs = list(zip(starts.tolist(), ends.tolist(), strict=True))
    assert Counts.from_labels([1, 0], [1, 0], groups=pairs).to_dict()["groups"] == 1


@pytest.mark.parametrize("count", [Counts.from_labels, Sweep.from_scores])
@pytest.mark.parametrize("last", [[1, 0], [1]])
def test_a_list_of_batches_is_refused(count, last):
    batches = [tensor([1, 0], "float32"), tensor(last, "float32")]
    with pytest.raises(ValueError, match=r"join|ravel"):
        count(batches, batches)


@FLOATS
def test_a_detectors_output_is_counted_as_it_comes(dtype):
    truth = {"boxes": tensor([[0, 0, 8, 8], [9, 9, 20, 20]], dtype), "labels": tensor([1, 1])}
    found = truth | {"scores": tensor([0.7, 0.69], dtype)}
    boxes = count_boxes([truth], [found], [1], min_iou=0.5, min_score=0.7)
    assert boxes[1] == Counts(tp=1, fp=0, fn=1)


def test_a_batch_of_masks_is_counted_as_it_comes():
    masks = tensor([[[0, 1], [1, 1]], [[0, 0], [0, 1]]], "float32")
    assert sum(count_masks(masks, masks, [0, 1]))[1] == Counts(tp=4, fp=0, fn=0, tn=4)
