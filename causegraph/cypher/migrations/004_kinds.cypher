// Format 4. Only a model can give the stored nodes their kinds, so that is done when they are first needed.
CREATE INDEX causegraph_kind IF NOT EXISTS FOR (n:Kind) ON n.id;
