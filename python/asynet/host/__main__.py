"""What asynet starts. The package is loaded from where this file lies, so it needs no installing."""
import importlib.util
import os
import sys

if sys.version_info < (3, 9):
    sys.exit("asynet needs Python 3.9 or later; choose one with ASYNET_PYTHON")

# By its path, so that its neighbours, such as the system's other packages, stay out of a virtual environment.
here = os.path.dirname(os.path.realpath(__file__))
sys.path = [folder for folder in sys.path if folder != here]
spec = importlib.util.spec_from_file_location("asynet", os.path.join(os.path.dirname(here), "__init__.py"))
assert spec and spec.loader
sys.modules["asynet"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["asynet"])

from asynet.host.server import main  # noqa: E402

sys.dont_write_bytecode = True  # into the user's folder
main(role=sys.argv[1], path=sys.argv[2])
