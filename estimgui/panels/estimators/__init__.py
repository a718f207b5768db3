"""An estimate is a random variable."""
