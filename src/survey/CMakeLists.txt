# The tools that time schedules, and that fit the cost model to those timings.
find_package(Boost CONFIG REQUIRED COMPONENTS program_options)
find_package(nlohmann_json 3.9 REQUIRED)

add_library(clfft_survey STATIC least_squares.cpp rows.cpp shapes.cpp timed_kernel.cpp timings.cpp)
target_include_directories(clfft_survey PUBLIC .)
target_link_libraries(clfft_survey PUBLIC clfft_runtime clfft_tools PRIVATE nlohmann_json::nlohmann_json)

add_executable(clfft-survey survey_main.cpp)
target_link_libraries(clfft-survey PRIVATE clfft_survey Boost::program_options)

add_executable(clfft-fit fit_main.cpp)
target_link_libraries(clfft-fit PRIVATE clfft_survey)
