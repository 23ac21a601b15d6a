"""The domain: Quillfern Bikes, an invented shop. Replace these files with your own."""
