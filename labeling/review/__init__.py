"""Reviewers settle the questions that votes leave open."""
