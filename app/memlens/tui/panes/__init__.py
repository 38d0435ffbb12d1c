"""What each pane shows, as rows."""
