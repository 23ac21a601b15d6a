"""A company knowledge assistant, from documents to a deployed chat app."""

import workshop  # noqa: F401  (it forwards this package's old module names)
