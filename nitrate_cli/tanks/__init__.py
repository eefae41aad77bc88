"""A tank's track, forecast, plan, checks and status, as typed values."""
