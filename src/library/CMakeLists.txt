# api -> profile -> runtime -> {plan, codegen} -> model -> math. Only the first three know of OpenCL.
clfft_add_layer(math
  SOURCES butterflies.cpp chirp.cpp gauss_sum.cpp host_transform.cpp integers.cpp rader.cpp roots.cpp)
clfft_add_layer(model
  SOURCES access.cpp array.cpp axis.cpp calibration.cpp collisions.cpp demands.cpp describe.cpp
          device_facts.cpp discards.cpp filter.cpp
          footprint.cpp formula.cpp gpu_families.cpp launch_plan.cpp outline.cpp pass.cpp phase.cpp problem.cpp program.cpp
          schedule.cpp segments.cpp step.cpp strips.cpp table.cpp tile_room.cpp view.cpp
  LINKS clfft_math)
clfft_folder_showing(storage "${CLFFT_ROOT}/src/storage")
target_include_directories(clfft_model PUBLIC "${storage}")
clfft_add_layer(plan
  SOURCES algorithms.cpp aliasing.cpp choices.cpp compiling.cpp draft.cpp job.cpp nodes.cpp plan.cpp
          planner.cpp selector.cpp shorter_batch.cpp shortlist.cpp subproblem.cpp trips.cpp
          cost/coefficients.cpp cost/cpu_model.cpp cost/fused_work.cpp cost/gpu_model.cpp
          cost/occupancy.cpp cost/operand_traffic.cpp cost/workload.cpp
          formula/functions.cpp formula/graph.cpp formula/homes.cpp formula/joins.cpp
          formula/junctions.cpp formula/lowering.cpp formula/siblings.cpp formula/sums.cpp formula/sweep.cpp
          fusion/blocks.cpp fusion/chains.cpp fusion/fusions.cpp fusion/launches.cpp fusion/ring.cpp
          rules/any_length.cpp rules/convolution.cpp rules/cooley_tukey.cpp rules/copy.cpp rules/cosine.cpp
          rules/cyclic_convolution.cpp rules/fixed.cpp rules/formula.cpp
          rules/filter_bank.cpp rules/filter_spectrum.cpp rules/one_tile.cpp rules/overlap_save.cpp
          rules/packed_edges.cpp rules/rader.cpp rules/real_pairs.cpp rules/real_split.cpp rules/row_column.cpp rules/shared_axis.cpp
          rules/slices.cpp rules/transform.cpp rules/whole_spectrum.cpp
          scheduling/cache_use.cpp scheduling/enumerate_cpu.cpp scheduling/enumerate_gpu.cpp
          scheduling/radices.cpp scheduling/schedule_text.cpp scheduling/scheduler.cpp
          scheduling/validity.cpp
          tuning/calibration_text.cpp tuning/keys.cpp tuning/table.cpp tuning/tuned_choice.cpp
  LINKS clfft_model)
clfft_add_layer(codegen
  SOURCES emitter.cpp fixed.cpp kernel.cpp kernel_scope.cpp
          cpu/body.cpp cpu/columns.cpp cpu/groups.cpp cpu/local_tile.cpp cpu/nest.cpp cpu/prefetch.cpp
          cpu/staging_rows.cpp cpu/staging.cpp cpu/unstaged.cpp
          gpu/body.cpp gpu/discard.cpp gpu/exchanges.cpp gpu/fused.cpp gpu/tile_layout.cpp
          memory/callbacks.cpp memory/elements.cpp memory/encodings.cpp memory/lanes.cpp memory/locations.cpp
          memory/scalars.cpp
          steps/butterfly.cpp steps/constants.cpp steps/geometry.cpp steps/operations.cpp
          steps/evaluate.cpp steps/stored_values.cpp steps/terms.cpp
          values/index.cpp values/numbers.cpp values/source.cpp values/statement.cpp
  LINKS clfft_model clfft_kernels)
clfft_add_layer(runtime
  SOURCES blueprint.cpp buffer_checks.cpp buffer_pool.cpp calibrator.cpp channels.cpp compiler.cpp
          device.cpp disk_cache.cpp environment.cpp executor.cpp filter_spectra.cpp formula_runner.cpp host_box.cpp
          launch_timer.cpp leases.cpp planner_digest.cpp routine.cpp runner.cpp sha256.cpp table_buffer.cpp
          trials.cpp tuner.cpp tuning_file.cpp ${CLFFT_SYSTEM_SOURCES}
  LINKS clfft_plan clfft_codegen clfft_opencl Threads::Threads)
target_include_directories(clfft_runtime PRIVATE "${CLFFT_HEADER_DIR}")  # for the statuses

# Blueprints in the disk cache hold only for the code that made them. The list of files is too long for
# a command line on Windows, so the script finds them itself.
set(digested math/* model/* plan/* codegen/* runtime/archive.* runtime/blueprint.* ../storage/* ../../kernels/*)
list(TRANSFORM digested PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
file(GLOB_RECURSE digested_files ${digested})
set(digest "${CMAKE_CURRENT_BINARY_DIR}/planner_digest.inc")
set(script "${CLFFT_ROOT}/cmake/DigestSources.cmake")
add_custom_command(
  OUTPUT "${digest}"
  COMMAND "${CMAKE_COMMAND}" "-DPATTERNS=${digested}" "-DOUTPUT=${digest}" -P "${script}"
  DEPENDS ${digested_files} "${script}"
  COMMENT "Digesting the planner"
  VERBATIM)
add_custom_target(clfft_digest DEPENDS "${digest}")
add_dependencies(clfft_runtime clfft_digest)
set_source_files_properties(runtime/planner_digest.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}")
if(WIN32)
  target_sources(clfft_runtime PRIVATE runtime/system/windows_security.cpp)
endif()
clfft_add_layer(profile
  SOURCES advice.cpp figures.cpp pending_runs.cpp probe.cpp profile.cpp profiler.cpp report_file.cpp
          summary_json.cpp summary_text.cpp timed_queue.cpp timeline.cpp
  LINKS clfft_runtime clfft_report)

# As in clFFT, the header that a static build installs says that it is one.
set(version_header "${CLFFT_HEADER_DIR}/clFFT.version.h")
if(CLFFT_LIBRARY_TYPE STREQUAL "STATIC")
  file(READ "${version_header}" text)
  string(REPLACE "#endif" "#ifndef CLFFT_STATIC\n#define CLFFT_STATIC\n#endif\n\n#endif" text "${text}")
  set(version_header "${CMAKE_CURRENT_BINARY_DIR}/clFFT.version.h")
  file(CONFIGURE OUTPUT "${version_header}" CONTENT "${text}")
endif()

clfft_add_public_library(clFFT ALIAS clFFT EXPORT clFFTTargets
  SOURCES api/arguments.cpp api/baked_filter.cpp api/baked_plan.cpp api/boundary.cpp api/idle_callbacks.cpp
          api/library.cpp api/lifetime_api.cpp api/observer.cpp api/packing_api.cpp api/pipeline_api.cpp api/plan_api.cpp
          api/host_api.cpp api/host_arrays.cpp api/host_plan.cpp api/settings.cpp api/settings_api.cpp
          api/status_text.cpp api/to_case_name.cpp api/to_problem.cpp api/user_plan.cpp
          api/formula/builder.cpp api/formula/formula_api.cpp api/formula/lengths.cpp api/formula/parser.cpp
          api/formula/tokens.cpp api/formula/user_formula.cpp
          api/compat/callback_faults.cpp api/compat/callback_forms.cpp api/compat/classic_api.cpp
          api/compat/declarations.cpp api/compat/routines.cpp api/compat/transposition.cpp
          api/compat/unit_axes.cpp
  HEADERS clFFT.h clFFT.ext.h clFFT.nufft.h clFFT.hpp clAmdFft.h clAmdFft.version.h
  PARTS clfft_math clfft_model clfft_plan clfft_codegen clfft_runtime clfft_profile clfft_report)
target_include_directories(clFFT PRIVATE .)
target_compile_definitions(clFFT PRIVATE CLFFT_NO_INLINE)
install(FILES "${version_header}" "${CLFFT_HEADER_DIR}/clfft.f90" TYPE INCLUDE)

if(CLFFT_BUILD_MPI)
  add_subdirectory(distributed)
endif()
