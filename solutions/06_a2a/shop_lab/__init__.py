"""The shop agent that the lab "Attack, then defend" attacks. All of its data is invented.

Read `shop.py` first, then `gullible.py`, and `levels.py` as you reach each level.
"""
