if(NOT ("SERIAL" IN_LIST Kokkos_DEVICES AND "OPENMP" IN_LIST Kokkos_DEVICES))
  message(STATUS "Tilework: the tests of the harness need Serial and OpenMP, and are left out")
  return()
endif()

tilework_add_worker(faulty_worker faulty_worker.cpp
  ${PROJECT_SOURCE_DIR}/bench/workloads/health/memory.cpp
  ${PROJECT_SOURCE_DIR}/bench/workloads/health/peak.cpp)
set_target_properties(faulty_worker PROPERTIES UNITY_BUILD ON)
add_executable(pretended_gpus pretended_gpus.cpp)
target_link_libraries(pretended_gpus PRIVATE tilework_bench_model)
add_library(pretended_nvml SHARED pretended_nvml.cpp)
set_target_properties(pretended_nvml PROPERTIES OUTPUT_NAME nvidia-ml SUFFIX .so.1)

tilework_add_test(harness_test
  SOURCES amd_gpu_test.cpp check_only_test.cpp format1_test.cpp health_test.cpp machine_test.cpp
    output_test.cpp rank_test.cpp resume_test.cpp run_test.cpp schema_test.cpp suite_test.cpp
    warm_up_test.cpp ${PROJECT_SOURCE_DIR}/bench/worker/amd_gpu.cpp
  LIBRARIES tilework_bench_driver)
set_target_properties(harness_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_dependencies(harness_test tilework-bench faulty_worker pretended_gpus pretended_nvml)
target_compile_definitions(harness_test PRIVATE
  DRIVER="$<TARGET_FILE:tilework-bench>"
  FAULTY_WORKER="$<TARGET_FILE:faulty_worker>"
  PRETENDED_GPUS="$<TARGET_FILE:pretended_gpus>"
  PRETENDED_NVML_FOLDER="$<TARGET_FILE_DIR:pretended_nvml>"
  FORMAT_ONE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/format1"
  CONFIGS="${PROJECT_SOURCE_DIR}/configs")

# These are not optimised, and nvcc_wrapper warns of two levels that differ.
string(REPLACE -O3 -O0 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
foreach(target IN ITEMS faulty_worker pretended_gpus pretended_nvml harness_test)
  tilework_program_flags(${target})
  target_compile_options(${target} PRIVATE -O0)
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)
endforeach()
