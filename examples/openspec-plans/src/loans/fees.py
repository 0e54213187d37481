def late_fee(days_overdue: int) -> int:
    """In cents."""
    return 20 * max(days_overdue, 0)
