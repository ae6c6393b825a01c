"""What the pages share: session state, charts and escaping. Nothing here computes a result."""
