"""The kernel: orders are decided into events, and events are chained into entries."""
