# Runs the Python tests on the oldest Python that the package supports.
test_conda_python python=3.10
