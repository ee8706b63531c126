"""Files and corpora in; documents and graphs out."""
