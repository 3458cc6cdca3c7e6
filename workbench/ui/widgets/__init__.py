"""The parts that the pages and tabs are made of."""
