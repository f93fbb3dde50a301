# Runs the Python tests on PoCL 7.1, where the system and PyOpenCL have loaders that disagree.
install_packages python3-dev python3-venv
python_package /usr/bin/python3 pyopencl==2025.2.7 # it brings ocl-icd 2.3.1
pocl_7_driver
ln -sf "$WORK/conda/lib/libOpenCL.so.1" "$WORK/runtime" # which has cl_khr_icd 2.0
python_tests device
python_tests results
