# Runs the Python tests on Intel's OpenCL runtime for CPUs.
install_packages python3-dev python3-venv
python_package /usr/bin/python3
intel_cpu_driver
python_tests device
python_tests results
