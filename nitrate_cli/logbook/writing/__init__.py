"""Entries become changes to a file, each checked by reading the file as it would be."""
