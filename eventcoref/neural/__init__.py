"""The span model of Lu and Ng (2021), on torch and transformers."""
