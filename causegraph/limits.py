"""The most that is taken in. Each is well above what users bring."""

FILE_BYTES = 500_000_000  # Of a file that is read whole. JSON Lines are streamed, and have none.
UNPACKED_BYTES = 1_000_000_000  # Of the text parts of a DOCX or XLSX file.
DOCUMENT_CHARACTERS = 5_000_000  # About 1,500 pages.
NESTING = 64  # Of metadata.
QUESTION_CHARACTERS = 10_000
QUERY_SECONDS = 120
