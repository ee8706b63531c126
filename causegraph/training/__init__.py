"""The trainers, the labels that teach them, and the link scores that calibrate them."""
