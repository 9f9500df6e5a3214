"""The command line, the HTTP service and the operations that both offer."""
