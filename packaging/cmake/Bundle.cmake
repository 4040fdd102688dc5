# At install time: copies the libraries that Pupil loads out of the conda environment, and no others.

cmake_policy(VERSION 3.28...4.4)
file(REAL_PATH "${environment}" environment)
set(prefix "${CMAKE_INSTALL_PREFIX}")

# What is loaded by name, which no program's header tells.
set(plugins sqldrivers/*qsqlite tls/*qopensslbackend)
if(CMAKE_HOST_WIN32)
    set(library_dir "${environment}/Library/bin")
    set(plugins sqldrivers/qsqlite tls/qschannelbackend)
    set(window_plugins platforms/qwindows)
    set(by_name mkl_def.*.dll mkl_avx2.*.dll mkl_avx512.*.dll mkl_vml_def.*.dll mkl_vml_cmpt.*.dll
        mkl_vml_avx2.*.dll mkl_vml_avx512.*.dll mkl_core.*.dll mkl_intel_thread.*.dll)
elseif(CMAKE_HOST_APPLE)
    set(library_dir "${environment}/lib")
    set(window_plugins platforms/libqcocoa)
    set(by_name libssl.3.dylib)
else()
    set(library_dir "${environment}/lib")
    set(window_plugins platforms/libqxcb platforms/libqwayland wayland-shell-integration/libxdg-shell
        wayland-decoration-client/libbradient platformthemes/libqxdgdesktopportal platforminputcontexts/*plugin)
    # MKL takes `def` on a processor whose own code is left out.
    set(by_name libssl.so.3 libiomp5.so libmkl_def.so.* libmkl_avx2.so.* libmkl_avx512.so.* libmkl_vml_def.so.*
        libmkl_vml_cmpt.so.* libmkl_vml_avx2.so.* libmkl_vml_avx512.so.* libmkl_intel_thread.so.*)
endif()
if(has_window)
    list(APPEND plugins ${window_plugins} iconengines/*qsvgicon imageformats/*qjpeg)
endif()

find_program(CMAKE_OBJDUMP NAMES x86_64-conda-linux-gnu-objdump objdump HINTS "${environment}/bin")
find_program(strip NAMES x86_64-conda-linux-gnu-strip strip HINTS "${environment}/bin")

set(shipped)
# Copies a file under the name by which it is loaded. A second name becomes a link, or it would be loaded twice.
function(ship file folder)
    cmake_path(GET file FILENAME name)
    file(REAL_PATH "${file}" real)
    set(copy "$ENV{DESTDIR}${prefix}/${folder}/${name}")
    get_property(first GLOBAL PROPERTY "${folder}:${real}")
    if(first STREQUAL name)
        return()
    elseif(first)
        file(CREATE_LINK "${first}" "${copy}" SYMBOLIC)
        return()
    endif()
    set_property(GLOBAL PROPERTY "${folder}:${real}" "${name}")
    file(INSTALL "${real}" DESTINATION "${prefix}/${folder}" RENAME "${name}" USE_SOURCE_PERMISSIONS MESSAGE_NEVER)
    if(CMAKE_INSTALL_DO_STRIP AND CMAKE_HOST_LINUX AND NOT real MATCHES "/libmkl_") # Its licence forbids changes.
        execute_process(COMMAND "${strip}" --strip-unneeded "${copy}" COMMAND_ERROR_IS_FATAL ANY)
    endif()
    set(shipped ${shipped} "${real}" PARENT_SCOPE)
    set(CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_MANIFEST_FILES}" PARENT_SCOPE)
endfunction()

foreach(pattern IN LISTS plugins)
    file(GLOB found "${qt_plugins}/${pattern}.so" "${qt_plugins}/${pattern}.dylib" "${qt_plugins}/${pattern}.dll")
    if(NOT found)
        message(FATAL_ERROR "Qt's plug-in ${pattern} is not in ${qt_plugins}.")
    endif()
    cmake_path(GET pattern PARENT_PATH kind)
    foreach(file IN LISTS found)
        ship("${file}" "${bundle_dir}/qt6/plugins/${kind}")
    endforeach()
    list(APPEND modules ${found})
endforeach()
foreach(link IN LISTS launchers)
    ship("${link}" "${program_dir}")
    file(REAL_PATH "${link}" launcher)
    list(APPEND programs "${launcher}")
endforeach()
list(TRANSFORM by_name PREPEND "${library_dir}/")
file(GLOB by_name ${by_name})

file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} MODULES ${modules} LIBRARIES ${by_name}
    DIRECTORIES "${library_dir}" RESOLVED_DEPENDENCIES_VAR needed CONFLICTING_DEPENDENCIES_PREFIX twice
    PRE_EXCLUDE_REGEXES "^api-ms-" "^ext-ms-" "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|util|mvec|anl)\\.so"
    POST_EXCLUDE_REGEXES "[Ss]ystem32" "^/usr/lib/[^/]*\\.dylib" "^/System/")
foreach(name IN LISTS twice_FILENAMES)
    list(APPEND needed "${library_dir}/${name}")
endforeach()
foreach(file IN LISTS needed by_name)
    cmake_path(IS_PREFIX environment "${file}" NORMALIZE is_ours)
    if(NOT is_ours)
        message(FATAL_ERROR "${file} is not from the environment, so a user's machine may lack it.")
    endif()
    ship("${file}" "${bundle_dir}")
endforeach()

file(RELATIVE_PATH way "/${program_dir}" "/${bundle_dir}/qt6")
if(CMAKE_HOST_APPLE)
    # In a bundle Qt reads this from Resources, and takes paths from Contents.
    file(WRITE "$ENV{DESTDIR}${prefix}/${doc_dir}/qt.conf" "[Paths]\nPrefix = lib/qt6\nPlugins = plugins\n")
else()
    file(WRITE "$ENV{DESTDIR}${prefix}/${program_dir}/qt.conf" "[Paths]\nPrefix = ${way}\nPlugins = plugins\n")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/Licences.cmake")
