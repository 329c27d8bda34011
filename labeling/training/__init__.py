"""The live model: embedding, retraining, the uncertain route, predictions and label shares."""
