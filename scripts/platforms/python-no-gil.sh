# Runs the Python tests on the newest free-threaded Python, with the GIL off.
export PYTHON_GIL=0 # or importing PyOpenCL would turn it on
test_conda_python python-freethreading
