"""What the connectors to live services share."""
