"""Random tables and queries that must get the same answers from Winnow and PostgreSQL."""
