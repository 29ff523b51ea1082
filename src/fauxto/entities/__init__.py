"""Names, places, dates and events in a text."""
