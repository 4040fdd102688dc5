# Settings that all of Pupil's own targets share, and the precompiled headers.

function(pupil_configure target header_set)
    target_include_directories(${target} PUBLIC "${PROJECT_SOURCE_DIR}")
    target_compile_definitions(${target} PRIVATE PUPIL_VERSION="${PROJECT_VERSION}")
    # Qt's `slots` macro breaks LibTorch's headers, and QCustomPlot's header needs it.
    if(NOT header_set MATCHES "^(window|driver)$")
        target_compile_definitions(${target} PRIVATE QT_NO_KEYWORDS)
    endif()
    set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${PUPIL_WARNINGS_ARE_ERRORS})
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /utf-8 /bigobj /external:W0)
    else()
        # Designated initialisers leave members at their defaults on purpose.
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
    endif()
    if(NOT MSVC AND (header_set MATCHES "^(test|driver)$" OR (PUPIL_SANITIZE AND header_set MATCHES "^(cli|window)$")))
        target_compile_options(${target} PRIVATE -O0) # They are slow to compile, and do no arithmetic.
    elseif(NOT MSVC AND header_set MATCHES "^(cli|window)$")
        target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>) # Qt and the core do their heavy work.
    endif()
endfunction()

# pupil_header_set(NAME HEADERS ... LINK ...): headers compiled once, for the targets that name the set.
function(pupil_header_set name)
    cmake_parse_arguments(arg "" "" "HEADERS;LINK" ${ARGN})
    set(source "${CMAKE_CURRENT_BINARY_DIR}/${name}_headers.cpp")
    file(CONFIGURE OUTPUT "${source}" CONTENT "")
    add_library(pupil_${name}_headers OBJECT "${source}")
    pupil_configure(pupil_${name}_headers ${name})
    target_link_libraries(pupil_${name}_headers PRIVATE ${arg_LINK})
    target_precompile_headers(pupil_${name}_headers PRIVATE ${arg_HEADERS})
endfunction()

# pupil_sources(RESULT FOLDER EXCEPT_REGEX...): the sources in a folder and below it.
function(pupil_sources result folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${folder}/*.cpp)
    foreach(pattern IN LISTS ARGN)
        list(FILTER sources EXCLUDE REGEX "${pattern}")
    endforeach()
    set(${result} ${sources} PARENT_SCOPE)
endfunction()

# pupil_library(NAME [HEADER_SET set] SOURCES ... PUBLIC ... PRIVATE ...)
function(pupil_library name)
    cmake_parse_arguments(arg "" "HEADER_SET" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
    add_library(pupil_${name} STATIC ${arg_SOURCES})
    pupil_configure(pupil_${name} "${arg_HEADER_SET}")
    target_link_libraries(pupil_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    if(arg_HEADER_SET)
        target_precompile_headers(pupil_${name} REUSE_FROM pupil_${arg_HEADER_SET}_headers)
        set_target_properties(pupil_${name} PROPERTIES UNITY_BUILD ${PUPIL_BATCH_SOURCES} UNITY_BUILD_BATCH_SIZE 8)
    endif()
endfunction()

# pupil_module(NAME HEADER_SET set SOURCES ... LINK ...): a library beside the programs, loaded when it is needed.
function(pupil_module name)
    cmake_parse_arguments(arg "" "HEADER_SET" "SOURCES;LINK" ${ARGN})
    add_library(${name} MODULE ${arg_SOURCES})
    pupil_configure(${name} ${arg_HEADER_SET})
    target_link_libraries(${name} PRIVATE Qt6::Core opencv_core ${arg_LINK})
    set_target_properties(${name} PROPERTIES PREFIX "" DEFINE_SYMBOL ""
        LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
    target_precompile_headers(${name} REUSE_FROM pupil_${arg_HEADER_SET}_headers)
endfunction()

# pupil_program(NAME HEADER_SET set SOURCES ... LINK ...)
function(pupil_program name)
    cmake_parse_arguments(arg "" "HEADER_SET" "SOURCES;LINK" ${ARGN})
    add_executable(${name} ${arg_SOURCES})
    pupil_configure(${name} ${arg_HEADER_SET})
    target_link_libraries(${name} PRIVATE ${arg_LINK})
    # Position-independent like the libraries, or the compiler refuses their precompiled header.
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_compile_options(${name} PRIVATE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})
    target_precompile_headers(${name} REUSE_FROM pupil_${arg_HEADER_SET}_headers)
endfunction()

# moc writes the same code without the libraries' headers, and reading them takes it minutes.
function(pupil_automoc target)
    set_target_properties(${target} PROPERTIES AUTOMOC ON AUTOMOC_INCLUDE_DIRECTORIES "${PROJECT_BINARY_DIR}")
endfunction()
