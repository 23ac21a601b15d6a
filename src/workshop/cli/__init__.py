"""The `workshop` command. Each file is one subcommand, and imports what it needs when run."""
