"""Frozen, numbered exports that anyone can load and verify."""
