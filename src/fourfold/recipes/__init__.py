"""Recipes: counts from the files and shapes of data that each field has.

A recipe that needs another library loads it when it is first called.
"""

__all__: list[str] = []
