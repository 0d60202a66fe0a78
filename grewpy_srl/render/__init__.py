"""Views: the terminal, HTML and plots. Users' text is always shown as text."""
