"""No, partial and complete pooling of group means."""
