"""Measuring what the learners find."""
