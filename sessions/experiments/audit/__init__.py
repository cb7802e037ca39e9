"""The labelling audit (§8.3): models and the checker judge rewards whose labels are known."""
