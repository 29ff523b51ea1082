"""Known pictures with their claims, and finding them again in edited reposts."""
