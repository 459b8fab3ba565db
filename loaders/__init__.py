"""The way in: files and services become tables."""
