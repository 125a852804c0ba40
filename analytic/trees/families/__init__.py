"""Games whose law has one free parameter, and the values at which draws start or stop."""
