"""The bootstrap: how far an estimate would move with another sample."""
