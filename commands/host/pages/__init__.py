"""The pages that only a host has."""
