# Defines the target `qcustomplot`: an installed library built for Qt 6, or else the checked source.

find_library(QCUSTOMPLOT_LIBRARY NAMES QCustomPlotQt6 qcustomplot-qt6 qcustomplot6 NO_CMAKE_SYSTEM_PATH)
find_path(QCUSTOMPLOT_INCLUDE_DIR qcustomplot.h NO_CMAKE_SYSTEM_PATH)
if(QCUSTOMPLOT_LIBRARY AND QCUSTOMPLOT_INCLUDE_DIR)
    add_library(qcustomplot INTERFACE)
    target_include_directories(qcustomplot SYSTEM INTERFACE "${QCUSTOMPLOT_INCLUDE_DIR}")
    target_compile_definitions(qcustomplot INTERFACE QCUSTOMPLOT_USE_LIBRARY)
    target_link_libraries(qcustomplot INTERFACE "${QCUSTOMPLOT_LIBRARY}" Qt6::Widgets Qt6::PrintSupport)
    return()
endif()

pupil_fetch_source(archive qcustomplot "https://www.qcustomplot.com/release/2.1.0fixed/QCustomPlot-source.tar.gz"
    357b78be0f52b2d01c17ec3e2e1271255761810af7e8a9476cef51fccf1a0f44  # 2.1.0 from its author
    b633167e3d4352ea5aa66bb7d51f7db43b82558cdab9231823ae8af338ab22d4) # 2.1.0 from Debian

set(folder "${PROJECT_BINARY_DIR}/qcustomplot")
file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${folder}/unpacked"
    PATTERNS "*/qcustomplot.h" "*/qcustomplot.cpp")
file(GLOB header "${folder}/unpacked/*/qcustomplot.h")
file(GLOB source "${folder}/unpacked/*/qcustomplot.cpp")

# The header shows namespace QCP to moc as a class, for which Qt 6's moc writes code that does not compile.
file(READ "${header}" text)
string(REGEX REPLACE "#ifndef Q_MOC_RUN[^#]*#else[^#]*#endif" "namespace QCP { Q_NAMESPACE" text "${text}")
file(WRITE "${folder}/unpacked/patched.h" "${text}")
file(COPY_FILE "${folder}/unpacked/patched.h" "${folder}/qcustomplot.h" ONLY_IF_DIFFERENT)
file(COPY_FILE "${source}" "${folder}/qcustomplot.cpp" ONLY_IF_DIFFERENT)

add_library(qcustomplot STATIC "${folder}/qcustomplot.cpp" "${folder}/qcustomplot.h")
set_target_properties(qcustomplot PROPERTIES AUTOMOC ON CXX_STANDARD 17)
target_compile_options(qcustomplot PRIVATE -w $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${MSVC}>>>:-O1>)
target_include_directories(qcustomplot SYSTEM PUBLIC "${folder}")
target_link_libraries(qcustomplot PUBLIC Qt6::Widgets Qt6::PrintSupport)
