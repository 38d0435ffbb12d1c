"""OpenClaw: its config, its always-loaded files, its index and its command line."""
