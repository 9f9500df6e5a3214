"""The grammar that the German profile needs to address the reader as `Sie`, `du` or `ihr`."""
