from .display import expect_error as expect_error
from .display import show as show
from .view import View as View
