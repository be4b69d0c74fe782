import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from coursekit.datasets import hide_labels

ROWS = np.arange(60)[:, None]
LABELS = np.array(["b", "-1", "a"])[np.arange(60) % 3]


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.integers(1, 4), min_size=3, max_size=3), st.integers(0, 1000))
def test_the_parts_cover_each_row_once_and_keep_its_label(counts, seed):
    split = hide_labels(ROWS, LABELS, counts, random_state=seed)
    rows = np.concatenate([split.X, split.X_unlabeled, split.X_test]).ravel()
    assert sorted(rows) == list(range(60))
    assert [*split.y, *split.y_hidden, *split.y_test] == LABELS[rows].tolist()
    assert [np.sum(split.y == label) for label in ["-1", "a", "b"]] == counts
    assert len(split.y_test) == 15

    more = hide_labels(ROWS, LABELS, [5, 5, 5], random_state=seed)
    np.testing.assert_array_equal(more.X_test, split.X_test)
    assert set(split.X.ravel()) < set(more.X.ravel())


@pytest.mark.parametrize("kind", [sparse.coo_array, sparse.csr_matrix, pd.DataFrame, list])
def test_any_container_gives_the_same_rows(kind):
    labels = pd.Series(LABELS, index=np.arange(60)[::-1])
    part = hide_labels(kind(ROWS), labels, (1, 2, 3), random_state=0).X_unlabeled
    expected = hide_labels(ROWS, LABELS, (1, 2, 3), random_state=0).X_unlabeled
    np.testing.assert_array_equal(part.toarray() if sparse.issparse(part) else part, expected)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"n_labeled": 6}, "each of the 3 classes"),
        ({"n_labeled": (1, 1, 0)}, "n_labeled must be at least 1"),
        ({"n_labeled": (1, 1, 1.5)}, "n_labeled must be a whole number"),
        ({"n_labeled": (1, 21, 1)}, "class a has"),
        ({"test_size": 1}, "test_size"),
        ({"y": LABELS[:10]}, "inconsistent numbers"),
        ({"y": np.c_[LABELS, LABELS]}, "list of labels"),
    ],
)
def test_bad_arguments_name_their_cause(change, cause):
    with pytest.raises(ValueError, match=cause):
        hide_labels(**{"X": ROWS, "y": LABELS, "n_labeled": (1, 1, 1), **change})


def test_rounding_error_adds_no_test_row():
    assert len(hide_labels(np.eye(100), np.arange(100) % 2, (1, 1), test_size=0.07).y_test) == 7


@pytest.mark.parametrize("missing", [None, np.nan])
def test_missing_labels_are_refused(missing):
    with pytest.raises(ValueError, match="missing"):
        hide_labels(np.eye(9), [missing, *[0, 1] * 4], (1, 1))
