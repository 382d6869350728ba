"""A tournament's export: a public folder, and a private one.

The server writes the files, so that the console and the command give the same ones. It sends them
in pieces, which a client only has to append, and neither end holds more than a page of games.
"""
