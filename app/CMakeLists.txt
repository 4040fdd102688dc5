pupil_header_set(cli HEADERS <QCoreApplication> <QJsonObject> <QRegularExpression> <CLI/CLI.hpp>
    <nlohmann/json.hpp> LINK Qt6::Core CLI11::CLI11 nlohmann_json::nlohmann_json)
pupil_program(pupil-cli HEADER_SET cli
    SOURCES cli/console.cpp cli/data_flags.cpp cli/embed.cpp cli/evaluate.cpp cli/export_labels.cpp cli/flags.cpp
        cli/health.cpp cli/lr_find.cpp cli/main.cpp cli/predict.cpp cli/preview.cpp cli/project.cpp cli/scan.cpp
        cli/suggest.cpp cli/summary.cpp cli/train.cpp
    LINK pupil_insight CLI11::CLI11 nlohmann_json::nlohmann_json)

if(PUPIL_BUILD_WINDOW)
    pupil_program(pupil HEADER_SET window SOURCES main.cpp LINK pupil_ui)
    set_target_properties(pupil PROPERTIES WIN32_EXECUTABLE ON)
endif()
