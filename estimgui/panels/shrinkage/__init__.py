"""A prior on regression slopes is a penalty: ridge and lasso."""
