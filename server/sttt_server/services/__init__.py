"""Everything but moves, as plain functions of a transaction.

Imports point down this list: `requests` and `upkeep`, `exports`, `rosters`, `accounts`,
`contest`, `games`, then `lobby` beside `tournaments`, then `records` and `routes`.
"""
