"""Did a fix work? The copies that remain, the outcome, and the recall tests that keep it fixed."""
