"""A saved mail: its body, and the files that are attached to it."""

import re
from email import message_from_bytes, policy
from email.message import EmailMessage, MIMEPart
from typing import cast

from causegraph.errors import InputError
from causegraph.loader.markup import blocks_of, parse
from causegraph.loader.packed import blaming_damage
from causegraph.loader.prose import Prose
from causegraph.loader.text import decode, plain_prose

_QUOTE_MARKS = re.compile(r"(?m)^(?:> ?)+")


def _bytes(part: MIMEPart) -> bytes:
    if part.get_content_type() == "message/rfc822":
        return bytes(part.get_content())
    return cast(bytes, part.get_payload(decode=True) or b"")


def _body(message: EmailMessage) -> Prose:
    if (body := message.get_body(("html", "plain"))) is None:
        return Prose([])
    is_declared = body.get_content_charset() not in (None, "us-ascii", "utf-8")
    text = decode(body.get_content().encode() if is_declared else _bytes(body))
    if body.get_content_subtype() == "html":
        return Prose(blocks_of(parse(text)))
    return plain_prose(_QUOTE_MARKS.sub("", text).strip())


def read(data: bytes) -> tuple[Prose, list[tuple[str, bytes]]]:
    """The body, and each attachment with its name. Earlier mails that it quotes are kept."""
    with blaming_damage("EML"):
        message = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=policy.default)
        if not message.keys():
            raise InputError("not a mail, as it has no header; give it the extension .txt")
        prose = _body(message)
        prose.title = decode(str(message["subject"] or "").encode(errors="surrogateescape")).strip()
        if sent := getattr(message["date"], "datetime", None):
            prose.date, prose.date_source = sent.date().isoformat(), "mail header"
        attached = [
            (part.get_filename() or "forwarded.eml", _bytes(part))
            for part in message.iter_attachments()
            if part.get_filename() or part.get_content_type() == "message/rfc822"
        ]
    return prose, attached
