"""What maintainers run. None of it ships in the wheel."""
