"""The loop of ask and tell, over an append-only ledger."""
