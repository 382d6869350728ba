"""What Safari 15.4 or Chrome 100 lacks, and the page must therefore do without."""

NEWER_FUNCTIONS = [
    *("Map.groupBy", "Object.groupBy", "Promise.withResolvers", "Promise.try", "Array.fromAsync"),
    *("AbortSignal.any", "AbortSignal.timeout", "URL.canParse", "URL.parse", "RegExp.escape"),
    *("Iterator.from", "window.CompressionStream", "window.DecompressionStream"),
    *("window.OffscreenCanvas", "window.requestIdleCallback", "Uint8Array.fromBase64"),
]
NEWER_METHODS = {
    "Array": "toSorted toReversed toSpliced with",
    "Set": "union intersection difference symmetricDifference isSubsetOf isSupersetOf",
    "String": "isWellFormed toWellFormed",
    "Uint8Array": "toBase64 toHex",
    "Blob": "bytes",
    "Element": "checkVisibility",
    "Document": "startViewTransition",
    "HTMLElement": "showPopover togglePopover",
    "HTMLFormElement": "requestSubmit",
    "HTMLInputElement": "showPicker",
}
# Run before the page in every browser test, so that each of them is also a test on an old phone.
REMOVE_NEWER = "".join(
    [f"delete {name};" for name in NEWER_FUNCTIONS]
    + [
        f"delete {kind}.prototype.{name};"
        for kind, names in NEWER_METHODS.items()
        for name in names.split()
    ]
)

_SELECTORS = [r":has\(", r":user-(in)?valid", r":modal", r":popover-open", r":nth-child\(.* of "]
NEWER_SOURCE = {
    ".js": [
        *(rf"\b{name.removeprefix('window.')}\b" for name in NEWER_FUNCTIONS),
        *(rf"\.{name}\(" for names in NEWER_METHODS.values() for name in names.split()),
        r"\.(keys|values|entries)\(\)\s*\.(map|filter|find|some|every|reduce|forEach|toArray)\(",
        r"\(\?<[=!]",  # lookbehind
        r"\S/[dgimsy]*v[dgimsy]*[.,;)]",  # a regular expression's flag v
        r"\bstatic \{",
        r"\b(inert|popover)\b",
        r"\bwith \{ type:",
        *_SELECTORS,
    ],
    ".css": [
        r"\b(color-mix|light-dark|oklch|oklab|round)\(",
        r"\(from ",
        r"@(container|scope|property|starting-style)",
        r"\d(cq[whib]|cqmin|cqmax|[dsl]v[whib]|r?lh)\b",
        r"^\s*(scale|rotate|translate|text-wrap|container-type|field-sizing):",
        r"\bsubgrid\b",
        r"overflow(-[xy])?: clip",
        r"@media.*[<>]",
        r"&",  # nesting
        *_SELECTORS,
    ],
}
