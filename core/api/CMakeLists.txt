# The core as one shared library, behind one header. Only what that header declares is exported.

add_library(pupil-core SHARED engine.cpp)
pupil_configure(pupil-core "")
include(GenerateExportHeader)
generate_export_header(pupil-core BASE_NAME pupil EXPORT_FILE_NAME pupil/export.h)
set_target_properties(pupil-core PROPERTIES EXPORT_NAME Pupil VERSION ${PROJECT_VERSION} SOVERSION 0
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
    INTERFACE_INCLUDE_DIRECTORIES "$<INSTALL_INTERFACE:include>")
target_include_directories(pupil-core PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_features(pupil-core INTERFACE cxx_std_17)
target_compile_definitions(pupil-core PRIVATE PUPIL_PROGRAM_DIR=""
    INTERFACE "$<INSTALL_INTERFACE:PUPIL_PROGRAM_DIR=\"$<INSTALL_PREFIX>/${PUPIL_PROGRAM_DIR}\">")
target_link_libraries(pupil-core PRIVATE pupil_api)
if(LINUX)
    target_link_options(pupil-core PRIVATE LINKER:--exclude-libs,ALL)
    # Its own libraries are found when it is loaded, so a program's linker need not look for them.
    target_link_options(pupil-core INTERFACE LINKER:--allow-shlib-undefined)
endif()

# So that the example is compiled and linted with the rest. tests/app/library_test.cpp builds it as a user would.
add_library(pupil_example OBJECT example/main.cpp)
pupil_configure(pupil_example "")
target_include_directories(pupil_example PRIVATE . "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(pupil_example PRIVATE PUPIL_PROGRAM_DIR="")
