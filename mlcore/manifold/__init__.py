"""Maps of data that lie on a curved surface."""
