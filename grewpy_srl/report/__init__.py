"""A table of events, as counts, a network, or the data of a page. `report.Report` is the facade."""
