"""Online SARSA, its fluctuations and the theory that predicts them."""
