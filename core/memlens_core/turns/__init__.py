"""What the agent said in a conversation, what it had been given, and the line behind its answer."""
