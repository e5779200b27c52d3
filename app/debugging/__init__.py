"""The use cases of the debugger."""
