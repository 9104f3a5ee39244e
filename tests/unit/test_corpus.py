"""The docstring corpus has correct labels, no duplicates and no words that leak the label."""

import numpy as np

from svmcourse.corpus import docstring_corpus


def test_texts_are_distinct_and_do_not_name_their_library():
    texts, y = docstring_corpus()
    assert len(set(texts)) == len(texts) == len(y)
    assert min(np.sum(y == -1), np.sum(y == 1)) > 200
    assert not {"matplotlib", "scipy"} & {word for text in texts for word in text.split()}


def test_matplotlib_is_negative_and_scipy_positive():
    texts, y = docstring_corpus()
    assert y[["ticks" in text.split() for text in texts]].mean() < -0.8
    assert y[["sparse" in text.split() for text in texts]].mean() > 0.8
