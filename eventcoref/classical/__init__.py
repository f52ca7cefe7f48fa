"""Chen and Ng (2013): six components, a mention-pair SVM and clustering."""
