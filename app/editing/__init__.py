"""The use cases behind the editor, the Browse page and the label sets."""
