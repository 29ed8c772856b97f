"""The gains table: what each further tenth of the cases buys."""
