"""The most that is taken in. Each is well above what users bring."""

FILE_BYTES = 500_000_000  # Of a file that is read whole. JSON Lines are streamed, and have none.
UNPACKED_BYTES = 1_000_000_000  # Of a zip file, or of an office file, which is one.
PACKED_FILES = 100_000
DOCUMENT_CHARACTERS = 2_000_000  # About 600 pages. Its graph must fit in one transaction.
QUOTE_CHARACTERS = 1000  # Of a longer sentence, only the words around a link's ends are quoted.
NESTING = 64  # Of metadata.
QUESTION_CHARACTERS = 10_000
QUESTION_PARTS = 50  # The events that one question may join by "or".
GROUPS = 1000  # Of a cross-tab.
QUERY_SECONDS = 120
MOTIF_PATHS = 1_000_000  # Through the links of the documents, for one shape or pattern.
