"""The default extractor: an encoder, heads that find events, and iLIF, which links them."""
