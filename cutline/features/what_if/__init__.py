"""What if: other assumptions in the brief, options side by side, and the reader's reply."""
