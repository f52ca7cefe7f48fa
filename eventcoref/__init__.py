"""Find the events in Chinese and English text, and tell which mentions are the same event."""
