"""Software messages, as PO, XLIFF and JSON files hold them.

`codes` finds placeholders and tags, and `icu` the choices between wordings. `message` spells each choice out as whole
sentences, in the cases that `plurals` gives for the target. Each of those is a `form`, which is translated as one
block. A format hands its messages to a `catalogue`.
"""
