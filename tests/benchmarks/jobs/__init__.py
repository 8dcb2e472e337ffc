"""What the benchmark times. Every module in this folder is loaded, and enters its own jobs."""
