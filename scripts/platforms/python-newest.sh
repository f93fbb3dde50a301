# Runs the Python tests on the newest Python.
test_conda_python python
