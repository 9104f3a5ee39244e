import numpy as np

from svmcourse.estimators import break_ties, tally


def test_no_summed_score_outweighs_a_vote():
    votes, sums = tally(np.array([[1e-9, 1e-9, 1e300]]), 3)
    assert votes.tolist() == [[2, 1, 0]] and sums.argmax() == 1
    assert break_ties(votes, sums).argmax() == 0
