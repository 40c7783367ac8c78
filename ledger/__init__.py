"""The record and the rules."""
