pupil_header_set(cli HEADERS <QCoreApplication> <QJsonObject> <QRegularExpression> <CLI/CLI.hpp>
    <nlohmann/json.hpp> LINK Qt6::Core CLI11::CLI11 nlohmann_json::nlohmann_json)
pupil_program(pupil-cli HEADER_SET cli
    SOURCES cli/console.cpp cli/cross_validate.cpp cli/data_flags.cpp cli/decide.cpp cli/live.cpp
        cli/doctor.cpp cli/embed.cpp cli/evaluate.cpp cli/evaluation_report.cpp
        cli/explain.cpp cli/export.cpp cli/export_labels.cpp cli/flags.cpp cli/generate.cpp cli/health.cpp
        cli/inspect.cpp cli/lr_find.cpp cli/main.cpp cli/models.cpp cli/outputs.cpp
        cli/predict.cpp cli/preview.cpp cli/project.cpp cli/recommend.cpp
        cli/runs.cpp cli/scan.cpp cli/stack_flags.cpp
        cli/storage.cpp cli/subject_flags.cpp cli/suggest.cpp cli/summary.cpp cli/train.cpp
    LINK pupil_everything pupil_selftest CLI11::CLI11 nlohmann_json::nlohmann_json)
# CLI11 is all in its headers, and costs half a minute in each file that is compiled on its own.
set_target_properties(pupil-cli PROPERTIES UNITY_BUILD ${PUPIL_BATCH_SOURCES} UNITY_BUILD_BATCH_SIZE 0)
add_dependencies(pupil-cli pupil-dicom pupil-mpi pupil-slides pupil-video)

if(PUPIL_BUILD_WINDOW)
    pupil_program(pupil HEADER_SET window SOURCES main.cpp LINK pupil_ui)
    set_target_properties(pupil PROPERTIES WIN32_EXECUTABLE ON)
    add_dependencies(pupil pupil-cli)
endif()

if(WIN32)
    target_sources(pupil-cli PRIVATE ../packaging/windows/pupil.manifest)
    if(PUPIL_BUILD_WINDOW)
        target_sources(pupil PRIVATE ../packaging/windows/pupil.manifest ../packaging/windows/pupil.rc)
    endif()
endif()
