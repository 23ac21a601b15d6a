"""The domain: Quillfern Bikes, an invented shop. The README says how to put in your own."""
