"""From a table as people hold it to features: each column is read one way, or refused by name."""

from .encoding import describe_columns, encoder
from .reading import read_features, read_table

__all__ = ["describe_columns", "encoder", "read_features", "read_table"]
