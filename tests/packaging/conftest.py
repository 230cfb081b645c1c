import sys
from pathlib import Path

# packaging/ holds scripts that import one another by bare name. It cannot be a package, since a library has its name.
sys.path.append(str(Path(__file__).resolve().parents[2] / "packaging"))
