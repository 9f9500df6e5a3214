"""What spreadsheet functions do with a reference in an argument. Each table gives the positions of such arguments.

A function that is not listed may use the text of the cells in any way.
"""

_ALL, _FIRST = slice(None), slice(1)
_NUMBERS_ONLY = (
    *("SUM", "PRODUCT", "SUMSQ", "SUMPRODUCT", "SUBTOTAL", "AGGREGATE", "MIN", "MAX", "MINA", "MAXA", "LARGE", "SMALL"),
    *("AVERAGE", "AVERAGEA", "MEDIAN", "MODE", "MODE.SNGL", "GEOMEAN", "STDEV", "STDEVP", "STDEV.S", "STDEV.P", "VAR"),
    *("VARP", "VAR.S", "VAR.P", "PERCENTILE", "PERCENTILE.INC", "QUARTILE", "QUARTILE.INC", "RANK", "RANK.EQ"),
    *("CORREL", "SLOPE", "INTERCEPT", "NPV", "IRR", "N"),
)
_KIND_OR_PLACE_ONLY = (
    *("COUNT", "COUNTA", "COUNTBLANK", "ISBLANK", "ISTEXT", "ISNONTEXT", "ISNUMBER", "ISERROR", "ISERR", "ISNA"),
    *("ISFORMULA", "ROW", "ROWS", "COLUMN", "COLUMNS", "SHEET"),
)

# The result is the same whatever the cells' text says.
IGNORED = {
    **dict.fromkeys((*_NUMBERS_ONLY, *_KIND_OR_PLACE_ONLY), _ALL),
    **dict.fromkeys(("SUMIF", "AVERAGEIF"), slice(2, 3)),
    **dict.fromkeys(("SUMIFS", "AVERAGEIFS", "MINIFS", "MAXIFS"), _FIRST),
}
# The cells are compared with the criterion in the next argument.
CRITERIA = {
    **dict.fromkeys(("COUNTIF", "SUMIF", "AVERAGEIF"), _FIRST),
    "COUNTIFS": slice(0, None, 2),
    **dict.fromkeys(("SUMIFS", "AVERAGEIFS", "MINIFS", "MAXIFS"), slice(1, None, 2)),
}
# The result may be the reference, or a part of it. The empty name stands for brackets.
RETURNED = {
    **dict.fromkeys(("", "SINGLE", "IFERROR", "IFNA"), _ALL),
    **dict.fromkeys(("IF", "CHOOSE"), slice(1, None)),
    "INDEX": _FIRST,
    "XLOOKUP": slice(2, 4),
}
SHOWS_FORMULA = "FORMULATEXT"
