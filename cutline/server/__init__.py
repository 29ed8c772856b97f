"""Starting and hosting the app, and taking in uploads."""
