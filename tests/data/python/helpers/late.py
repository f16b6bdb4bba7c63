"""A helper that only a handler imports."""
seen = []
