"""The rule-based classifier of Dinsoreanu and Bacu (2014), which needs no labels."""

from learning.methods.rules.decision import Rules

__all__ = ["Rules"]
