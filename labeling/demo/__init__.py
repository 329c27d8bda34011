"""The demo study. Its tweets are model-written and model-labelled, and its two annotators are simulated."""
