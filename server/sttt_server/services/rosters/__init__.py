"""A host's list of entrants, from the bytes of a file to accounts, and back as tables.

The server reads the file, so that the command and the console cannot read it differently.

`process` runs `reading` under a cap on time and memory. That turns bytes into rows (`sheets`,
`workbooks`), finds what the columns mean (`headings`), and makes `entries` of them. `matching`
finds which of those the server knows already, and `importing` applies the difference.
"""
