"""Finding the lines of a file or a pasted post that hold orders."""

from collections.abc import Iterator


def order_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line's number in the post, and its text without markup."""
    return enumerate(text.split("\n"), start=1)
