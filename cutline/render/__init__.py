"""What leaves the app: the one-file brief, the notebook's board, and the exports."""
