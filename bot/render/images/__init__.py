"""Drawing pictures. These modules load Pillow, so they are imported only when one is needed."""
