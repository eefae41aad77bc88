"""`nitrate serve`: pages and an HTTP API over the same files. It holds no rule of its own."""
