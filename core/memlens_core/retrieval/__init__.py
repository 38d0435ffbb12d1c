"""From a query to a ContextPack: five channels propose facts and score them, then fusion ranks."""
