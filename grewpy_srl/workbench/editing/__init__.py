"""What an editor asks of a rule file: its faults, completions, meanings, definitions and outline."""
