from tests.review.conftest import worker  # noqa: F401
