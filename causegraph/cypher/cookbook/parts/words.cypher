// `recurs` holds if its first word comes again, whole, with or without -s, -ed or -ing.
WITH trim($text) AS text, [each IN split(toLower(trim($text)), ' ') WHERE each <> ''] AS words,
  '(?sU)(\\S*(\\S))(?:(?<=\\w{3})(?:e?s|(?<=e)d|\\2?(?:ed|ing)))? .*(?<!\\p{Alnum})\\1' +
  '(?:(?<=\\w{3})(?:e?s|(?<=e)d|\\2?(?:ed|ing)))?(?!\\p{Alnum}).*' AS recurs
