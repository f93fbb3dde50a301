"""An installed tree, as programs outside the checkout use it."""

import unittest

from common import ON_SIMULATOR, ROOT, TESTS
from installed_tree import HAS_FORTRAN, HAS_MPI, InstalledTree

PROGRAM = TESTS / "programs" / "c89_program.c"

OLD_CONSUMER = """
cmake_minimum_required(VERSION 3.16)
project(consumer C)
find_package(clFFT 2.12 REQUIRED PATHS {prefix} NO_DEFAULT_PATH)
add_executable(consumer {source})
target_compile_definitions(consumer PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_include_directories(consumer PRIVATE ${{CLFFT_INCLUDE_DIRS}})
target_link_libraries(consumer ${{CLFFT_LIBRARIES}})
"""

FORTRAN_CONSUMER = """
cmake_minimum_required(VERSION 3.16)
project(consumer LANGUAGES Fortran)
find_package(clFFT REQUIRED PATHS {prefix} NO_DEFAULT_PATH)
add_executable(consumer ${{CLFFT_INCLUDE_DIRS}}/clfft.f90 {folder}/opencl.f90 {folder}/spectrum.f90)
target_link_libraries(consumer clFFT::clFFT)
"""

COMPONENT_CONSUMER = """
cmake_minimum_required(VERSION 3.16)
project(consumer CXX)
find_package(clFFT REQUIRED COMPONENTS {component} PATHS {prefix} NO_DEFAULT_PATH)
file(WRITE main.cpp [[
#include <clFFT.mpi.h>
int main() {{
  int started = 1;
  MPI_Initialized(&started);
  return started + *clfftMpiGetLastErrorMessage();
}}
]])
add_executable(consumer main.cpp)
target_link_libraries(consumer clFFT::mpi)
"""

# It only compiles its own file. scripts/try-fetch-content builds the library this way too.
SUBPROJECT_CONSUMER = """
cmake_minimum_required(VERSION 3.22)
project(consumer C)
{take}
get_target_property(type clFFT TYPE)
message(STATUS "clFFT is a ${{type}}")
add_library(consumer OBJECT {source})
target_include_directories(consumer PRIVATE {root}/src/include)
"""


class Installed(InstalledTree):
    def pkg_config(self, *words):
        return self.run_program(
            "pkg-config", *words, PKG_CONFIG_LIBDIR=self.libraries / "pkgconfig"
        ).stdout.split()

    def test_has_the_files_that_clfft_had(self):
        found = {path.name for path in self.prefix.glob("**/*") if path.exists()}
        expected = """clFFT.h clFFT.version.h clAmdFft.h clAmdFft.version.h clFFT.pc
            clFFTConfig.cmake clFFTConfigVersion.cmake clFFTTargets.cmake
            clFFT-client clFFT-client.1 clFFT.hpp"""
        self.assertLessEqual(set(expected.split()), found)
        static = "define CLFFT_STATIC" in (self.prefix / "include" / "clFFT.version.h").read_text()
        self.assertIn("libclFFT.a" if static else "libclFFT.so.2", found)
        done = self.run_program(self.prefix / "bin" / "clFFT-client", "-x", "2", **ON_SIMULATOR)
        self.assertIn(str(self.prefix), done.stdout)

    def test_a_cmake_project_written_for_clfft(self):
        (self.folder / "CMakeLists.txt").write_text(
            OLD_CONSUMER.format(prefix=self.prefix, source=PROGRAM)
        )
        self.run_program("cmake", "-B", "consumer")
        self.run_program("cmake", "--build", "consumer")
        self.run_program(self.folder / "consumer" / "consumer", **ON_SIMULATOR)

    @unittest.skipUnless(HAS_FORTRAN, "gfortran is not installed")
    def test_a_cmake_project_with_only_fortran(self):
        (self.folder / "CMakeLists.txt").write_text(
            FORTRAN_CONSUMER.format(prefix=self.prefix, folder=ROOT / "examples")
        )
        self.run_program("cmake", "-B", "consumer")
        self.run_program("cmake", "--build", "consumer")
        self.run_program(self.folder / "consumer" / "consumer", **ON_SIMULATOR)

    def configure_with_component(self, component, *flags, status=0):
        text = COMPONENT_CONSUMER.format(prefix=self.prefix, component=component)
        (self.folder / "CMakeLists.txt").write_text(text)
        done = self.run_program("cmake", "-B", "consumer", *flags, status=status)
        return " ".join(done.stderr.split())

    def test_the_mpi_component_in_a_project_without_c(self):
        self.assertIn("the only component is mpi", self.configure_with_component("gpu", status=1))
        reason = self.configure_with_component(
            "mpi", "-DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON", status=1
        )
        self.assertIn("found no MPI for CXX" if HAS_MPI else "without libclFFT_mpi", reason)
        if HAS_MPI:
            self.configure_with_component("mpi", "-DCMAKE_DISABLE_FIND_PACKAGE_MPI=OFF")
            self.run_program("cmake", "--build", "consumer")
            self.run_program(self.folder / "consumer" / "consumer")

    def test_the_folder_src_as_a_subproject(self):
        fetch = f"""include(FetchContent)
            FetchContent_Declare(clFFT SOURCE_DIR {ROOT} SOURCE_SUBDIR src)
            FetchContent_MakeAvailable(clFFT)"""
        for take in (f"add_subdirectory({ROOT}/src clFFT)", fetch):
            text = SUBPROJECT_CONSUMER.format(take=take, source=PROGRAM, root=ROOT)
            (self.folder / "CMakeLists.txt").write_text(text)
            done = self.run_program("cmake", "-B", "consumer")
            self.assertIn("clFFT is a SHARED_LIBRARY", done.stdout)
            self.run_program("cmake", "--build", "consumer", "--target", "consumer")

    def test_the_folder_src_as_a_project_needs_only_opencl(self):
        absent = (f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("Boost", "FFTW3", "MPI"))
        self.run_program("cmake", "-S", ROOT / "src", "-B", ".", "-G", "Unix Makefiles", *absent)
        self.assertIn("... clFFT\n", self.run_program("make", "help").stdout)

    def test_pkg_config_and_the_name_in_lower_case(self):
        flags = self.pkg_config("--cflags", "--libs", "clFFT")
        for name in ("-lclFFT", "-lclfft"):
            renamed = [name if flag == "-lclFFT" else flag for flag in flags]
            self.run_program("cc", PROGRAM, *renamed, "-lOpenCL", "-o", "program")
            self.run_program(
                self.folder / "program", LD_LIBRARY_PATH=self.libraries, **ON_SIMULATOR
            )

    def test_an_example_of_each_language_and_library(self):
        self.build_examples()
        names = ["transform", "round_trip", "timing"]
        names += ["distributed"] * HAS_MPI + ["spectrum"] * HAS_FORTRAN
        done = self.run_program("ctest", "--output-on-failure", "-R", f"^({'|'.join(names)})$")
        self.assertIn(f"0 tests failed out of {len(names)}", done.stdout)
