"""Several people on one project: accounts, agreement and adjudication."""
