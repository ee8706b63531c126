"""The typed records that the other folders exchange."""
