"""Pictures. The `*spec` modules are plain data; the rest draw it, and are imported only when something is drawn."""
