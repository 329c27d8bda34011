"""Readers for the files that people bring. They stream, and import no Django."""
