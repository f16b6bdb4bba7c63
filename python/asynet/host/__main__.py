"""What asynet starts. The package is loaded from where this file lies, so it needs no installing."""
import os
import sys

if sys.version_info < (3, 9):
    sys.exit("asynet needs Python 3.9 or later; choose one with ASYNET_PYTHON")

# The package's neighbours, such as the system's other packages, must not become visible in a virtual environment.
here = os.path.dirname(os.path.realpath(__file__))
search_path = [folder for folder in sys.path if folder != here]
sys.path = [os.path.dirname(os.path.dirname(here)), *search_path]
__import__("asynet")
sys.path = search_path

from asynet.host.server import main  # noqa: E402

sys.dont_write_bytecode = True  # into the user's folder
main(role=sys.argv[1], path=sys.argv[2])
