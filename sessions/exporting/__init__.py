"""What `rewardlab export` writes. Nothing here runs a session's code."""
