"""How an order gets in. Guards against mistakes live here, so that they never change what an entry means."""
