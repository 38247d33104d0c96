"""The exercises' solutions, hints and typical mistakes, in one module for each lesson.

Students' notebooks call exercises by name, so a name, its arguments and its result never change.
"""
