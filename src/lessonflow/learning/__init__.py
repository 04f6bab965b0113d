"""From events to lessons."""
