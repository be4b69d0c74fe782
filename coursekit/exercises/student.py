"""The part of grading that a student's notebook imports."""

import hashlib

from coursekit.practice import plain, same


def canonical(student_number: object) -> str:
    """Spell a student number in one way: without case, spaces, punctuation or leading zeros.

    Examples
    --------
    >>> canonical(" 012 345-6 "), canonical(123456), canonical(None)
    ('123456', '123456', '')
    """
    if not isinstance(student_number, str | int):
        return ""
    return "".join(filter(str.isalnum, str(student_number))).casefold().lstrip("0")


def personal_seed(student_number: object, if_empty: str = "student_number is empty") -> int:
    """Derive the seed of a student's own data from their student number.

    Examples
    --------
    >>> personal_seed("0123456") == personal_seed(123456) != personal_seed(123457)
    True
    """
    if not (number := canonical(student_number)):
        raise ValueError(if_empty)
    return int.from_bytes(hashlib.sha256(number.encode()).digest()[:4])


def expect(got: object, expected: object) -> None:
    """Check a result against a task's public example, as grading compares them.

    Examples
    --------
    >>> expect((1 / 3, 2), [0.33333333, 2])
    ✓
    """
    if not same(got := plain(got), expected):
        raise AssertionError(f"{got} ≠ {expected}")
    print("✓")
