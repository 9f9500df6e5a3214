"""Excel files. `workbook` walks through them, and `dependencies` finds the texts that must stay for their formulas."""

from nmt.formats.xlsx.workbook import parse_xlsx

__all__ = ["parse_xlsx"]
