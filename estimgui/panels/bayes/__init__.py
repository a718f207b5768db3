"""Prior, likelihood and posterior for one parameter."""
