"""Charts: `marks` describes them without Qt, and the rest draws them."""
