"""A company knowledge assistant, from documents to a deployed chat app."""
