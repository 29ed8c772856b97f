"""Speed, memory and coverage, each measured beside a peer in one run."""
