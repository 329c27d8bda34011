"""The entity list, the targets that it finds, discovery, and the STS-Gold draw."""
