"""The Python API. It owns the clock, the defaults, validation and reloading."""
