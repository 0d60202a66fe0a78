"""Documents in the records of a table, a workbook or a JSON file."""
