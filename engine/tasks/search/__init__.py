"""Makes the bank's episodes for a Gymnasium environment, by nothing but reset and step."""
