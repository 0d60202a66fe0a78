"""Plain text: documents, to paragraphs, to trees. spaCy is imported only when something is parsed."""
