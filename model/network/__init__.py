"""The trainable modules. Only training and export import them: answering runs on their exported graphs."""
