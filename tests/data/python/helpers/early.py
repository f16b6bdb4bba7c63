"""A helper in a folder that has no __init__.py."""
seen = []
