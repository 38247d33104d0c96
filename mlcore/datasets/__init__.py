"""Data for the lessons: generators whose truth is known, and handwritten digits."""
