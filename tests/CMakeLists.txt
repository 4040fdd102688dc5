find_package(Qt6 REQUIRED COMPONENTS Test)

pupil_header_set(test HEADERS <QtCore> <QTest> <future> <ranges> <opencv2/core.hpp>
    LINK Qt6::Network Qt6::Test opencv_core)
pupil_library(suite HEADER_SET test SOURCES support/suite.cpp PUBLIC pupil_base Qt6::Network Qt6::Test)
set_property(SOURCE support/suite.cpp PROPERTY COMPILE_DEFINITIONS
    PUPIL_DEFAULT_TEST_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
pupil_sources(support support "/(suite|.*_main|double_device|brightness_task|tour|window_driver)\\.cpp$")
pupil_library(test_support HEADER_SET test SOURCES ${support}
    PUBLIC pupil_api pupil_suite opencv_imgcodecs PRIVATE LibArchive::LibArchive TIFF::TIFF opencv_videoio)
pupil_library(brightness_task HEADER_SET torch SOURCES support/brightness_task.cpp PUBLIC pupil_api PRIVATE torch)
pupil_module(pupil-double HEADER_SET torch SOURCES support/double_device.cpp LINK pupil_device torch)

# ctest shows a suite as skipped if all of it was, and ends with a list of every test that was.
set(skip_log "${PROJECT_BINARY_DIR}/skipped.txt")
file(WRITE "${PROJECT_BINARY_DIR}/CTestCustom.cmake" "file(WRITE [[${skip_log}]] \"\")
set(CTEST_CUSTOM_POST_TEST [[\"${CMAKE_COMMAND}\" -E cat \"${skip_log}\"]])")

# ctest knows each suite by its file's name. Suites share the cores, so no thread spins while it waits.
function(pupil_suites program)
    pupil_automoc(${program})
    foreach(file IN LISTS ARGN)
        cmake_path(GET file STEM suite)
        add_test(NAME ${suite} COMMAND ${program} ${suite})
        set_tests_properties(${suite} PROPERTIES TIMEOUT 1200 SKIP_RETURN_CODE 77
            ENVIRONMENT "KMP_BLOCKTIME=0;QTEST_FUNCTION_TIMEOUT=900000;PUPIL_SKIP_LOG=${skip_log}")
        if(suite MATCHES "^(workers|search|devices|resume|train|evidence|kill|window|first_jobs|switching|cli)_test$")
            set_tests_properties(${suite} PROPERTIES COST 100) # The longest go first.
        endif()
    endforeach()
endfunction()

# One program for several suites.
function(pupil_tests program)
    cmake_parse_arguments(arg "" "HEADER_SET;MAIN" "SUITES;LINK" ${ARGN})
    pupil_program(${program} HEADER_SET ${arg_HEADER_SET}
        SOURCES ${arg_MAIN} ${arg_SUITES} LINK pupil_test_support ${arg_LINK})
    add_dependencies(${program} pupil-cli pupil-double pupil-get-libtorch)
    pupil_suites(${program} ${arg_SUITES})
endfunction()

# It needs none of the code that includes LibTorch, so ThreadSanitizer's build is short.
set(thread_suites core/jobs/jobs_test.cpp core/jobs/threads_test.cpp)
pupil_program(pupil-thread-tests HEADER_SET test SOURCES ${thread_suites} ../core/vision/image_set.cpp
    LINK pupil_dataset pupil_suite)
pupil_suites(pupil-thread-tests ${thread_suites})
if(LINUX)
    set(invoke _ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeExPKPKvPKPKcPKPKNS2_18QMetaTypeInterfaceE)
    set(start _ZN11QThreadPool5startEP9QRunnablei)
    set(wait _ZN11QThreadPool11waitForDoneE14QDeadlineTimer)
    set(end _ZN11QThreadPoolD1Ev)
    target_sources(pupil-thread-tests PRIVATE support/thread_main.cpp)
    set_property(SOURCE support/thread_main.cpp PROPERTY COMPILE_DEFINITIONS
        PUPIL_INVOKE="${invoke}" PUPIL_START="${start}" PUPIL_WAIT="${wait}" PUPIL_END="${end}")
    target_link_options(pupil-thread-tests PRIVATE LINKER:--wrap=${invoke},--wrap=${start},--wrap=${wait},--wrap=${end})
else()
    target_sources(pupil-thread-tests PRIVATE support/core_main.cpp)
endif()

set(tensor_suites "^core/(nn/|task/stepper|tasks/classify/classify_trainer)")
set(elsewhere "^core/jobs/(jobs|threads)_test" ${tensor_suites})
if(NOT LINUX OR NOT PUPIL_MPI)
    list(APPEND elsewhere workers_test) # It finds and signals workers through /proc.
endif()
if(PUPIL_SANITIZE OR WIN32)
    list(APPEND elsewhere library_test) # Its example has no sanitizer, and on Windows no path to the libraries.
endif()
foreach(part core app)
    pupil_sources(suites ${part} ${elsewhere})
    pupil_tests(pupil-${part}-tests HEADER_SET test MAIN support/core_main.cpp SUITES ${suites}
        LINK pupil_cli opencv_dnn LibArchive::LibArchive)
endforeach()
set_property(SOURCE app/workers_test.cpp PROPERTY COMPILE_DEFINITIONS
    PUPIL_TWO_HOSTS="${CMAKE_CURRENT_SOURCE_DIR}/support/two_hosts.sh")
set_property(SOURCE app/library_test.cpp PROPERTY COMPILE_DEFINITIONS PUPIL_BUILD_DIR="${PROJECT_BINARY_DIR}"
    PUPIL_CMAKE="${CMAKE_COMMAND}" PUPIL_COMPILER="${CMAKE_CXX_COMPILER}"
    PUPIL_EXAMPLE="${PROJECT_SOURCE_DIR}/core/api/example")
set_property(SOURCE app/structure_test.cpp PROPERTY COMPILE_DEFINITIONS PUPIL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set_property(SOURCE app/released_files_test.cpp core/imaging/exposure_test.cpp PROPERTY COMPILE_DEFINITIONS
    PUPIL_RELEASED_FILES="${CMAKE_CURRENT_SOURCE_DIR}/released")

pupil_library(fuzzed HEADER_SET torch SOURCES fuzz/readers.cpp PUBLIC pupil_test_support PRIVATE torch)
if(PUPIL_SANITIZE STREQUAL "address")
    execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-resource-dir OUTPUT_VARIABLE clang
        OUTPUT_STRIP_TRAILING_WHITESPACE)
    file(GLOB_RECURSE fuzzer "${clang}/lib/libclang_rt.fuzzer_no_main*.a")
    pupil_program(pupil-fuzz HEADER_SET core SOURCES fuzz/fuzz_main.cpp LINK pupil_fuzzed)
    list(GET fuzzer 0 fuzzer)
    target_link_libraries(pupil-fuzz PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,${fuzzer}>")
else()
    pupil_library(fuzz_main HEADER_SET core SOURCES fuzz/fuzz_main.cpp PUBLIC pupil_fuzzed) # to be linted
endif()

pupil_sources(suites core)
list(FILTER suites INCLUDE REGEX ${tensor_suites})
pupil_tests(pupil-tensor-tests HEADER_SET torch MAIN support/core_main.cpp SUITES ${suites} fuzz/fuzz_test.cpp
    LINK pupil_fuzzed torch)
set_property(SOURCE core/task/stepper_test.cpp PROPERTY COMPILE_DEFINITIONS
    PUPIL_XLA_CPU_PLUGIN="${PUPIL_PJRT_DIR}/xla_cpu_pjrt.so")

get_property(widths GLOBAL PROPERTY PUPIL_KERNEL_LANES)
if(MSVC) # It could not ask which instructions the processor has.
    list(REMOVE_ITEM widths 16)
endif()
foreach(lanes IN LISTS widths)
    add_executable(pupil-kernels-${lanes} kernels/kernels_main.cpp $<TARGET_OBJECTS:pupil_kernels_${lanes}>)
    pupil_configure(pupil-kernels-${lanes} "")
    target_compile_definitions(pupil-kernels-${lanes} PRIVATE PUPIL_LANES=${lanes})
    add_test(NAME kernels_${lanes}_test COMMAND pupil-kernels-${lanes})
    set_tests_properties(kernels_${lanes}_test PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
add_test(NAME licences_test COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_SOURCE_DIR}/package/licences_test.cmake")

pupil_program(pupil-logits HEADER_SET torch SOURCES parity/logits_main.cpp LINK pupil_nn torch)

pupil_program(pupil-metrics HEADER_SET core SOURCES parity/metrics_main.cpp
    LINK pupil_metrics)

pupil_program(pupil-pixels HEADER_SET core SOURCES parity/pixels_main.cpp LINK pupil_imaging)
add_dependencies(pupil-pixels pupil-dicom pupil-slides)

pupil_program(pupil-bench-speed HEADER_SET torch SOURCES bench/speed_main.cpp LINK pupil_api pupil_kernels torch)
pupil_program(pupil-bench-masks HEADER_SET test SOURCES bench/masks_main.cpp LINK pupil_api Qt6::Network Qt6::Test)

if(PUPIL_BUILD_WINDOW)
    pupil_header_set(driver HEADERS <QtWidgets> <QTest> <future> <ranges> <opencv2/core.hpp>
        LINK Qt6::Widgets Qt6::Network Qt6::Test opencv_core)
    pupil_library(window_driver HEADER_SET driver
        SOURCES support/tour.cpp support/window_driver.cpp PUBLIC pupil_ui pupil_test_support)
    pupil_sources(suites ui)
    pupil_tests(pupil-window-tests HEADER_SET driver MAIN support/window_main.cpp SUITES ${suites}
        LINK pupil_window_driver pupil_brightness_task pupil_cli qcustomplot)
    pupil_program(pupil-screenshots HEADER_SET driver SOURCES screenshots_main.cpp LINK pupil_window_driver)
    add_dependencies(pupil-screenshots pupil-cli)
    if(UNIX AND NOT PUPIL_SANITIZE)
        pupil_program(pupil-bench-project HEADER_SET window SOURCES bench/project_main.cpp
            LINK pupil_window_driver)
        pupil_program(pupil-bench-boxes HEADER_SET driver SOURCES bench/boxes_main.cpp LINK pupil_window_driver)
        pupil_program(pupil-bench-grid HEADER_SET window SOURCES bench/grid_main.cpp LINK pupil_window_driver)
    endif()
endif()
