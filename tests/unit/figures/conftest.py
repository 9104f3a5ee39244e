import pytest

from svmcourse.figures import Figure


@pytest.fixture
def figure():
    return Figure("A caption.", "Alt text.")


@pytest.fixture
def ax(figure):
    return figure.panel()
