"""The graph generator: a language model that writes a text's causal graph, edge by edge."""
