"""The pages that `report` saves and `serve` shows."""
