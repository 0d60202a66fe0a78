"""The language server: protocol only, on top of `workbench.editing`."""
