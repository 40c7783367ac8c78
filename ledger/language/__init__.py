"""The order language: text to orders, and orders back to text."""
