"""The losses of the joint training, one module a task."""
