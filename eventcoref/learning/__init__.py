"""SVM and CRF training, prediction with numpy alone, and the model bundle on disk."""
