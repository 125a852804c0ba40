"""Second opinions, from code that shares no numerics with what it checks."""
