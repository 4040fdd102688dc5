find_package(Qt6 REQUIRED COMPONENTS Test)

pupil_header_set(test HEADERS <QTest> <QJsonObject> <QRegularExpression> <future> <opencv2/core.hpp>
    LINK Qt6::Network Qt6::Test opencv_core)
pupil_library(suite HEADER_SET test SOURCES support/suite.cpp PUBLIC pupil_base Qt6::Network Qt6::Test opencv_core)
pupil_library(test_support HEADER_SET test
    SOURCES support/disks.cpp support/fixtures.cpp support/local_server.cpp support/processes.cpp
    PUBLIC pupil_everything pupil_suite opencv_imgcodecs
    PRIVATE LibArchive::LibArchive TIFF::TIFF "${ZIP_LIBRARY}")
set_property(SOURCE support/suite.cpp PROPERTY COMPILE_DEFINITIONS
    PUPIL_DEFAULT_TEST_DATA="${PROJECT_SOURCE_DIR}/../shared/data")

pupil_library(specimens HEADER_SET test SOURCES support/instrument_files.cpp support/recordings.cpp support/specimens.cpp
    PUBLIC pupil_test_support PRIVATE TIFF::TIFF opencv_videoio)

pupil_module(pupil-double HEADER_SET torch SOURCES support/double_device.cpp LINK pupil_device torch)

# ctest knows each suite by its file's name.
function(pupil_suites program)
    set_target_properties(${program} PROPERTIES AUTOMOC ON)
    foreach(file IN LISTS ARGN)
        cmake_path(GET file STEM suite)
        add_test(NAME ${suite} COMMAND ${program} ${suite})
        set_tests_properties(${suite} PROPERTIES TIMEOUT 1200 ENVIRONMENT QTEST_FUNCTION_TIMEOUT=900000)
    endforeach()
endfunction()

# One program for several suites.
function(pupil_tests program)
    cmake_parse_arguments(arg "" "HEADER_SET;MAIN" "SUITES;LINK" ${ARGN})
    pupil_program(${program} HEADER_SET ${arg_HEADER_SET}
        SOURCES ${arg_MAIN} ${arg_SUITES} LINK pupil_test_support ${arg_LINK})
    add_dependencies(${program} pupil-cli pupil-double)
    pupil_suites(${program} ${arg_SUITES})
endfunction()

# It needs none of the code that includes LibTorch, so ThreadSanitizer's build is short.
set(thread_suites core/jobs/jobs_test.cpp core/jobs/threads_test.cpp)
pupil_program(pupil-thread-tests HEADER_SET test SOURCES ${thread_suites} ../core/tasks/images/picture_set.cpp
    LINK pupil_dataset pupil_suite)
pupil_suites(pupil-thread-tests ${thread_suites})
if(LINUX)
    set(invoke _ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeExPKPKvPKPKcPKPKNS2_18QMetaTypeInterfaceE)
    set(start _ZN11QThreadPool5startEP9QRunnablei)
    set(wait _ZN11QThreadPool11waitForDoneE14QDeadlineTimer)
    target_sources(pupil-thread-tests PRIVATE support/thread_main.cpp)
    set_property(SOURCE support/thread_main.cpp PROPERTY COMPILE_DEFINITIONS
        PUPIL_INVOKE="${invoke}" PUPIL_START="${start}" PUPIL_WAIT="${wait}")
    target_link_options(pupil-thread-tests PRIVATE LINKER:--wrap=${invoke},--wrap=${start},--wrap=${wait})
else()
    target_sources(pupil-thread-tests PRIVATE support/core_main.cpp)
endif()

pupil_tests(pupil-core-tests HEADER_SET test MAIN support/core_main.cpp
    SUITES app/cli_test.cpp core/base/text_test.cpp core/dataset/dataset_test.cpp
        core/dataset/label_rule_test.cpp core/dataset/scan_test.cpp core/device/device_test.cpp
        core/hub/hub_test.cpp core/imaging/decode_test.cpp core/imaging/pipeline_test.cpp
        core/metrics/evaluation_test.cpp core/runs/presets_test.cpp core/runs/train_test.cpp
        core/training/config_test.cpp core/training/learner_test.cpp core/training/schedule_test.cpp)

if(LINUX)
    set(workers app/workers_test.cpp) # It finds and signals workers through /proc.
endif()
if(NOT PUPIL_SANITIZE AND NOT WIN32)
    set(installed app/library_test.cpp) # Its example has no sanitizer, and on Windows no path to the libraries.
endif()
pupil_tests(pupil-run-tests HEADER_SET test MAIN support/core_main.cpp
    SUITES ${installed} ${workers} app/command_line_test.cpp
        core/export/export_test.cpp core/metrics/scores_test.cpp core/records/diagnosis_test.cpp
        core/runs/resume_test.cpp core/runs/runs_test.cpp core/runs/tasks_test.cpp core/vectors/layout_test.cpp
        app/overwrite_test.cpp core/export/outputs_test.cpp
    LINK opencv_dnn)
set_property(SOURCE app/workers_test.cpp PROPERTY COMPILE_DEFINITIONS
    PUPIL_TWO_HOSTS="${CMAKE_CURRENT_SOURCE_DIR}/support/two_hosts.sh")

set_property(SOURCE app/library_test.cpp PROPERTY COMPILE_DEFINITIONS PUPIL_BUILD_DIR="${PROJECT_BINARY_DIR}"
    PUPIL_CMAKE="${CMAKE_COMMAND}" PUPIL_COMPILER="${CMAKE_CXX_COMPILER}"
    PUPIL_EXAMPLE="${PROJECT_SOURCE_DIR}/library/example")

pupil_tests(pupil-project-tests HEADER_SET test MAIN support/core_main.cpp
    SUITES core/dataset/copies_test.cpp core/features/embedding_test.cpp core/insight/health_test.cpp
        core/insight/suggestions_test.cpp core/labels/label_table_test.cpp core/project/edits_test.cpp
        core/project/intake_test.cpp core/project/project_test.cpp core/storage/caches_test.cpp
        core/storage/download_test.cpp core/tables/table_test.cpp core/dataset/layouts_test.cpp
        core/labels/label_files_test.cpp
    LINK pupil_sql)

pupil_tests(pupil-inspection-tests HEADER_SET test MAIN support/core_main.cpp
    SUITES app/evidence_test.cpp core/dataset/folds_test.cpp core/imaging/exposure_test.cpp core/live/live_test.cpp
        core/live/verdict_log_test.cpp core/metrics/policy_test.cpp core/imaging/instruments_test.cpp
    LINK pupil_specimens)

pupil_tests(pupil-score-tests HEADER_SET test MAIN support/core_main.cpp
    SUITES app/fair_scores_test.cpp app/model_file_test.cpp app/released_files_test.cpp core/dataset/groups_test.cpp
        core/metrics/intervals_test.cpp core/tables/row_groups_test.cpp app/stacks_test.cpp
    LINK pupil_specimens)
set_property(SOURCE app/released_files_test.cpp core/imaging/exposure_test.cpp PROPERTY COMPILE_DEFINITIONS
    PUPIL_RELEASED_FILES="${CMAKE_CURRENT_SOURCE_DIR}/released")

pupil_library(fuzzed HEADER_SET torch SOURCES fuzz/readers.cpp PUBLIC pupil_specimens PRIVATE torch)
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

pupil_tests(pupil-tensor-tests HEADER_SET torch MAIN support/core_main.cpp
    SUITES core/models/network_test.cpp core/models/operators_test.cpp core/tasks/image_task_test.cpp
        core/tasks/stepper_test.cpp fuzz/fuzz_test.cpp
    LINK pupil_fuzzed pupil_selftest torch)
set_property(SOURCE core/tasks/stepper_test.cpp PROPERTY COMPILE_DEFINITIONS
    PUPIL_XLA_CPU_PLUGIN="${PUPIL_PJRT_DIR}/xla_cpu_pjrt.so")

pupil_program(pupil-logits HEADER_SET torch SOURCES parity/logits_main.cpp LINK pupil_models torch)

pupil_program(pupil-metrics HEADER_SET core SOURCES parity/metrics_main.cpp
    LINK pupil_metrics nlohmann_json::nlohmann_json)

pupil_program(pupil-pixels HEADER_SET core SOURCES parity/pixels_main.cpp LINK pupil_imaging)
add_dependencies(pupil-pixels pupil-dicom pupil-slides)

pupil_program(pupil-bench-speed HEADER_SET torch SOURCES bench/speed_main.cpp LINK pupil_runs pupil_kernels torch)

if(PUPIL_BUILD_WINDOW)
    pupil_header_set(driver HEADERS <QtWidgets> <QJsonObject> <QTest> <future> <opencv2/core.hpp>
        LINK Qt6::Widgets Qt6::Network Qt6::Test opencv_core)
    pupil_library(window_driver HEADER_SET driver
        SOURCES support/tour.cpp support/window_driver.cpp PUBLIC pupil_ui pupil_test_support)
    pupil_tests(pupil-window-tests HEADER_SET driver MAIN support/window_main.cpp
        SUITES ui/access_test.cpp ui/devices_test.cpp ui/first_run_test.cpp ui/inspection_test.cpp ui/journey_test.cpp
            ui/kill_test.cpp ui/kinds_test.cpp ui/labelling_test.cpp
            ui/mouse_test.cpp ui/review_test.cpp ui/saving_test.cpp ui/switching_test.cpp ui/unfinished_test.cpp
            ui/window_test.cpp ui/proposal_test.cpp
        LINK pupil_specimens pupil_window_driver qcustomplot)
    pupil_program(pupil-screenshots HEADER_SET driver SOURCES screenshots_main.cpp LINK pupil_window_driver)
    add_dependencies(pupil-screenshots pupil-cli)
    if(UNIX AND NOT PUPIL_SANITIZE)
        pupil_program(pupil-bench-project HEADER_SET window SOURCES bench/project_main.cpp
            LINK pupil_window_driver pupil_sql)
        pupil_program(pupil-bench-grid HEADER_SET window SOURCES bench/grid_main.cpp LINK pupil_window_driver)
    endif()
endif()
