"""The memory that documents in flight may take: what each needs, and the budget that they share."""
