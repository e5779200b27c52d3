"""Storage: tables, migrations and stores."""
