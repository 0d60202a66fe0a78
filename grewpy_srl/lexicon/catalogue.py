from pathlib import Path
def locate(p): return p
