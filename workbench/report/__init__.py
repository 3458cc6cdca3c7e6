"""HTML, PDF and Excel from recorded results."""
