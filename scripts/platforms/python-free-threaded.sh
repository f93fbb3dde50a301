# Runs the Python tests on the newest free-threaded Python.
# PyOpenCL turns the GIL on, and without it aborts by itself. This only spares its warning.
export PYTHON_GIL=1
test_conda_python python-freethreading
